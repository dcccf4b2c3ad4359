"""Place and route for the benchmark, remembered under build/ so that no netlist is routed twice."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from thinwire.boards import bitstream, flow, tools
from thinwire.boards.board import Board
from thinwire.boards.parts import PARTS, Part

PART = "ecp5-85f"
FASTEST = 250e6
"""nextpnr does not model the clock tree's own limit, so no Fmax counts for more than this."""


def route(build: Callable[[], Any], placement: str = "", *, frequency: float = FASTEST) -> dict[str, Any]:
    """The report on what `build` makes, as a dictionary. Its `folder` holds the netlist and the logs."""
    part, seed = PARTS[PART], 1
    options = part.core_synthesis, placement, frequency, seed
    run = partial(flow.measure, part=PART, frequency=frequency, seed=seed, placement_options=placement)
    return _remembered(flow.in_harness(build()), part, options, lambda folder: run(build(), folder=folder))


def built(board: Board) -> dict[str, Any]:
    """The report on a board's bitstream."""
    options = board.synthesis_options, board.placement_options, board.frequency, board.seed
    design = repr(sorted(bitstream.sources(board).items()))
    return _remembered(design, board.part, options, lambda folder: bitstream.build(board, folder))


def _remembered(
    design: str, part: Part, options: tuple[str, str, float, int], run: Callable[[Path], flow.Report]
) -> dict[str, Any]:
    programs = [tools.override(tool) or version(f"yowasp-{tool}") for tool in ("yosys", part.nextpnr)]
    commands = part.synthesis_script(options[0]), part.place_options(pins=False)
    key = hashlib.sha256(repr((design, programs, commands, options)).encode()).hexdigest()
    folder = Path("build", "bench", key[:16])
    saved = folder / "result.json"
    if not saved.exists():
        saved.write_text(json.dumps(asdict(run(folder))), encoding="utf-8")
    return dict(json.loads(saved.read_bytes()))
