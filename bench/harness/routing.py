"""Place and route for the benchmark, remembered under build/ so that no netlist is routed twice."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from thinwire.boards import flow, tools
from thinwire.boards.parts import PARTS
from thinwire.cli.core_options import SYNTHESIS

FASTEST = 250e6
"""nextpnr does not model the clock tree's own limit, so no Fmax counts for more than this."""


def route(
    build: Callable[[], Any], part: str = "ecp5-85f", *, frequency: float = FASTEST, seed: int = 1
) -> dict[str, Any]:
    """The report on what `build` makes, as a dictionary. Its `folder` holds the netlist and the logs."""
    chip = PARTS[part]
    programs = [tools.override(tool) or version(f"yowasp-{tool}") for tool in ("yosys", chip.nextpnr)]
    synthesis = SYNTHESIS.get(chip.synthesis, "")
    options = (chip.synthesis, synthesis, chip.place_options(pins=False), frequency, seed)
    key = hashlib.sha256(repr((flow.in_harness(build()), programs, options)).encode()).hexdigest()
    folder = Path("build", "bench", key[:16])
    saved = folder / "result.json"
    if not saved.exists():
        report = flow.measure(
            build(), part, frequency=frequency, seed=seed, folder=folder, synthesis_options=synthesis
        )
        saved.write_text(json.dumps(asdict(report)), encoding="utf-8")
    return dict(json.loads(saved.read_bytes()))
