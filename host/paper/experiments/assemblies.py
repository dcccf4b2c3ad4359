"""Figure 2, and recall from the Willshaw memory of equation 2.4."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from thinwire.driver.device import Device
from thinwire.driver.similarity import similarity
from thinwire.golden.codes.space import Space
from thinwire.golden.codes.vectors import Vectors
from thinwire.paper.lab import Lab
from thinwire.paper.results import Cell, Check, Panel, Result, Series, Table, at_least, at_most

ASSEMBLIES = ("abd", "bce", "acf", "abc")
"""The last is never stored."""
CUES = 10
ALIKE = 0.95
"""Recall may add the few units that two other components share by chance."""
_SAME = f"a similarity of at least {ALIKE}"
_WHERE = (
    "On a chip the weights' rows are items of the search core. They are n squared bits, so a chip runs "
    "n=1,024 alone, and the golden model runs the full size as well."
)


def _devices(lab: Lab) -> Iterator[Device]:
    device = lab.device(Space(1024, 32, lab.setting.seed))
    yield device
    if device.target == "golden":
        yield lab.device()


def _halved(patterns: Vectors) -> Vectors:
    """Every other one of each pattern."""
    bits = np.asarray(patterns)
    odd: NDArray[np.bool_] = bits.cumsum(axis=-1, dtype=np.int32) % 2 == 1
    return patterns & odd


def _share_equal(x: Vectors, y: Vectors) -> float:
    return float(np.mean((x ^ y).ones == 0))


def _named(pattern: Vectors, assemblies: Vectors) -> str:
    scores = similarity(assemblies, pattern)
    return ASSEMBLIES[scores.argmax()] if scores.max() >= ALIKE else "none of them"


def _ghost_checks(of: str, haunted: bool, connected: float, recalled: list[str]) -> Iterator[Check]:
    stored, back = ", ".join(ASSEMBLIES[:3]), ", ".join(recalled[:3])
    yield Check(f"{of}: the stored assemblies recall", stored, back, _SAME, back == stored)
    claim, paper = f"{of}: share of abc's pairs that are connected", "abc" if haunted else "not abc"
    yield at_least(claim, "all", connected, 1) if haunted else at_most(claim, "weak", connected, 0.75)
    yield Check(f"{of}: abc recalls", paper, recalled[3], _SAME, (recalled[3] == "abc") == haunted)


def figure_2(lab: Lab) -> Result:
    rows: list[list[Cell]] = []
    checks: list[Check] = []
    panels = []
    for device in _devices(lab):
        n, series = device.space.n, []
        plain = device.evaluate(
            ASSEMBLIES, lambda plan, name: plan.superpose([plan.symbol(x, plan.space.m) for x in name])
        )
        for kind, patterns in ("superposed", plain), ("thinned", device.thin(plain)):
            memory = device.willshaw(patterns[:3])
            connected = (memory.inputs(patterns) * np.asarray(patterns)).sum(axis=1) / patterns.ones**2
            recalled = [_named(pattern, patterns) for pattern in memory.recall(patterns)]
            rows += [[n, kind, *row] for row in zip(ASSEMBLIES, connected.tolist(), recalled, strict=True)]
            series.append(Series(kind, [*ASSEMBLIES[:3], "abc (never stored)"], connected.tolist(), "bar"))
            checks += _ghost_checks(f"n={n}, {kind}", kind == "superposed", connected[3], recalled)
        panels.append(Panel(f"n={n:,}, m={device.space.m:,}", "assembly", "share of pairs connected", series))
    return Result(
        "Figure 2: the false assembly",
        f"The memory stores abd, bce and acf, and is then cued with each of them and with abc. {_WHERE}",
        [Table("Assemblies", ["n", "patterns", "assembly", "connectivity", "recalls"], rows)],
        checks,
        panels,
    )


def recall(lab: Lab) -> Result:
    rows: list[list[Cell]] = []
    checks = []
    for device in _devices(lab):
        n, m = device.space.n, device.space.m
        count = min(n**2 // m**2 // 5, 2000)
        patterns = device.atoms([f"pattern {number}" for number in range(count)])
        memory, wanted = device.willshaw(patterns), patterns[:CUES]
        noise = _halved(device.atoms([f"noise {number}" for number in range(CUES)]))
        for kind, cues in ("half", _halved(wanted)), ("half, and as many wrong", _halved(wanted) | noise):
            exact = _share_equal(memory.recall(cues), wanted)
            rows.append([n, m, count, kind, exact])
            checks.append(at_least(f"n={n}, cue of {kind}: share recalled exactly", "recall", exact, 0.9))
    return Result(
        "Equation 2.4: recall from partial and noisy cues",
        f"{CUES} of the stored patterns are cued with half of their ones. {_WHERE}",
        [Table("Recall", ["n", "m", "patterns stored", "cue", "recalled exactly"], rows)],
        checks,
    )
