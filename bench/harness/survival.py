"""Checks that synthesis has kept what is timed."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any


def check(folder: str | Path, *, inputs: dict[str, int], outputs: dict[str, int]) -> None:
    """Hold the netlist in `folder` to `check_module`."""
    check_module(json.loads(Path(folder, "top.json").read_bytes())["modules"]["top.core"], inputs, outputs)


def check_module(module: dict[str, Any], inputs: dict[str, int], outputs: dict[str, int]) -> None:
    """Each port is named with the number of its low bits that matter.

    Every such input bit must lead through cells to such an output bit, and every such output bit back to an
    input bit. Logic that was found constant, or unused, breaks one of these paths.
    """
    sources, sinks = (
        {bit for port, bits in side.items() for bit in module["netnames"][port]["bits"][:bits]}
        for side in (inputs, outputs)
    )
    forward: dict[Any, list[Any]] = defaultdict(list)
    backward: dict[Any, list[Any]] = defaultdict(list)
    for name, cell in module["cells"].items():
        for port, bits in cell["connections"].items():
            for bit in (bit for bit in bits if isinstance(bit, int)):
                before, after = (name, bit) if cell["port_directions"][port] == "output" else (bit, name)
                forward[before].append(after)
                backward[after].append(before)
    idle, stuck = sources - _reached(backward, sinks), sinks - _reached(forward, sources)
    if idle or stuck or len(sinks) < sum(outputs.values()):
        raise RuntimeError(f"synthesis has cut off {len(idle)} input bits and {len(stuck)} output bits")


def _reached(edges: dict[Any, list[Any]], start: set[Any]) -> set[Any]:
    seen, pending = set(start), list(start)
    while pending:
        fresh = set(edges[pending.pop()]) - seen
        seen |= fresh
        pending += fresh
    return seen
