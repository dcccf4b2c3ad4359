"""Checks that synthesis has kept what is timed."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

CONTROL_INPUTS = 5
"""The clock, the reset, `last`, `valid` and `ready`."""


def check(folder: str | Path, *, inputs: int, outputs: int) -> None:
    """Hold the netlist in `folder` to `check_module`. `inputs` leaves a stream core's controls out."""
    module = json.loads(Path(folder, "top.json").read_bytes())["modules"]["top.core"]
    check_module(module, inputs + CONTROL_INPUTS, outputs)


def check_module(module: dict[str, Any], inputs: int, outputs: int) -> None:
    """So many input bits must lead through cells to an output, and so many distinct outputs back to an input.

    Logic that was found constant, or unused, breaks one of these paths.
    """
    sources, sinks = (
        {bit for port in module["ports"].values() if port["direction"] == way for bit in port["bits"]}
        for way in ("input", "output")
    )
    forward: dict[Any, list[Any]] = defaultdict(list)
    backward: dict[Any, list[Any]] = defaultdict(list)
    for name, cell in module["cells"].items():
        for port, bits in cell["connections"].items():
            for bit in (bit for bit in bits if isinstance(bit, int)):
                before, after = (name, bit) if cell["port_directions"][port] == "output" else (bit, name)
                forward[before].append(after)
                backward[after].append(before)
    live = set(backward) & sinks & _reached(forward, sources)
    heard = sources & _reached(backward, live)
    if len(heard) < inputs or len(live) < outputs:
        raise RuntimeError(
            f"synthesis kept {len(heard)} of {inputs} inputs, {len(live)} of {outputs} outputs"
        )


def _reached(edges: dict[Any, list[Any]], start: set[Any]) -> set[Any]:
    seen, pending = set(start), list(start)
    while pending:
        fresh = set(edges[pending.pop()]) - seen
        seen |= fresh
        pending += fresh
    return seen
