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

FASTEST = 250e6
"""nextpnr does not model the clock tree's own limit, so no Fmax counts for more than this."""


def route(
    build: Callable[[], Any], part: str = "ecp5-85f", *, frequency: float = FASTEST, seed: int = 1
) -> dict[str, Any]:
    """The report on what `build` makes, as a dictionary. Its `folder` holds the netlist and the logs."""
    chosen = PARTS[part]
    options = chosen.core_synthesis, chosen.core_placement, frequency, seed
    run = partial(flow.measure, part=part, frequency=frequency, seed=seed)
    return _remembered(flow.in_harness(build()), chosen, options, lambda folder: run(build(), folder=folder))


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
