"""Figures 7 and 8: how thinning preserves similarity (section 7)."""

from collections.abc import Iterator

import numpy as np

from thinwire.golden.thinning.requests import MODES
from thinwire.paper.experiments.curves import Curves, Measured, Procedure, S, measure
from thinwire.paper.lab import SPACINGS, Lab
from thinwire.paper.results import Cell, Check, Panel, Result, Series, Table, at_least, at_most, near

DEPTHS = {"4M": 4, "2M": 2, "M": 1, "M/2": 0.5, "M/4": 0.25}
INDEPENDENT_RUN = {"CDTadd": (0.67, 0.41, 0.21, 0.08, 0.01), "CDTsub": (0.59, 0.32, 0.16, 0.07, 0.01)}
"""Figure 7A from another implementation with random shifts, for 4 down to 0 shared components."""
STYLES = {"even": "o-", "random": "x--"}

FIGURE_7 = {
    "CDTadd": Procedure("additive"),
    "CDTsub": Procedure("subtractive"),
    "CDTadd-sl": Procedure("additive", exclusive=True),
    "CDTsub-sl": Procedure("subtractive", exclusive=True),
    "Paired-M": Procedure("additive", permutive=True),
}
FIGURE_8 = {f"{mode} {name}": Procedure(mode, depth) for mode in MODES for name, depth in DEPTHS.items()}


def _tables(figure: str, measured: Measured) -> Iterator[Table]:
    for part, title, count in ("A", "thinned vectors", S + 1), ("B", "the subsets of a", S):
        columns = ["procedure", "shifts", "K", "ones", *(f"{S - lost} shared" for lost in range(count))]
        rows: list[list[Cell]] = [
            [*case, c.k, c.ones, *c.mean(part).tolist()] for case, c in measured.items()
        ]
        yield Table(f"Figure {figure}{part}: overlap of {title}", columns, rows)


def _panel(title: str, part: str, measured: Measured, prefix: str = "") -> Panel:
    series = [
        Series(
            name.removeprefix(prefix),
            c.x[: len(c.mean(part))].tolist(),
            c.mean(part).tolist(),
            STYLES[spacing],
        )
        for (name, spacing), c in measured.items()
        if name.startswith(prefix)
    ]
    x = np.linspace(0, 1, 30)
    square = [Series("square", x.tolist(), (x**2).tolist(), ":")] * (part == "A")
    y = "overlap of thinned vectors" if part == "A" else "overlap of the subsets of a"
    return Panel(f"{title} (o evenly spaced, x random shifts)", "overlap before thinning", y, series + square)


def _spacings_agree(measured: Measured) -> Iterator[Check]:
    for part in "AB":
        pairs = [
            (c, measured[name, "random"]) for (name, spacing), c in measured.items() if spacing == "even"
        ]
        gap = max(np.abs(even.mean(part) - random.mean(part)).max() for even, random in pairs)
        error = max(np.hypot(even.error(part), random.error(part)) for even, random in pairs)
        claim = f"{part}: evenly spaced shifts act like random ones (largest difference)"
        yield at_most(claim, "any distinct shifts serve", gap, 0.01 + error)


def _sag(curves: Curves) -> float:
    """How far the subsets' curve strays from the line through its ends."""
    x, y = curves.x[:S], curves.mean("B")
    return float(np.abs(y - np.interp(x, x[[-1, 0]], y[[-1, 0]])).max())


def _power(curves: Curves, part: str) -> float:
    """The power of the unthinned overlap that fits the curve best."""
    powers, y = np.arange(0.1, 6, 0.01), curves.mean(part)
    return float(powers[((curves.x[: len(y)] ** powers[:, None] - y) ** 2).sum(axis=1).argmin()])


def _method(lab: Lab) -> str:
    return (
        f"Composites of five components with 5 down to 0 in common, over {lab.setting.runs} runs. The target "
        "draws the atoms and thins in one pass (Figure 4A); the host counts the ones of what comes back. "
        "K allows for the ones that components share, so it can be one above Table 3's. "
        "The paper gives these curves in words only, so its words are checked. Tolerances on overlaps "
        "include three standard errors."
    )


def figure_7(lab: Lab) -> Result:
    measured, checks = measure(lab, FIGURE_7), []
    for (name, spacing), curves in measured.items():
        y, error, of = curves.mean("A"), curves.error("A"), f"{name}, {spacing}"
        gap = np.abs(y - curves.x**2).max()
        checks.append(at_most(f"A, {of}: distance from the square", "about the square", gap, 0.07 + error))
        if name in INDEPENDENT_RUN:
            checks.append(near(f"A, {of}: two shared of five", 0.16, y[3], 0.07 + error))
            gap, theirs = np.abs(y[1:] - INDEPENDENT_RUN[name]).max(), str(INDEPENDENT_RUN[name])
            checks.append(at_most(f"A, {of}: distance from an independent run", theirs, gap, 0.02 + error))
        claim = f"B, {of}: distance from a line"
        if name.startswith("CDTadd"):
            checks.append(at_most(claim, "close to linear", _sag(curves), 0.04 + curves.error("B")))
        elif name.startswith("CDTsub"):
            checks.append(at_least(claim, "polynomial", _sag(curves), 0.05))
    return Result(
        "Figure 7: similarity after thinning",
        _method(lab),
        list(_tables("7", measured)),
        [*checks, *_spacings_agree(measured)],
        [_panel(f"7{part}", part, measured) for part in "AB"],
    )


def figure_8(lab: Lab) -> Result:
    measured, checks = measure(lab, FIGURE_8), []
    powers = [("A", f"{mode} 4M", 1) for mode in MODES] + [("A", f"{mode} M", 2) for mode in MODES]
    powers += [("A", "additive M/4", 2), ("A", "subtractive M/4", 3), ("B", "subtractive M/4", 2)]
    for spacing in SPACINGS:
        for part, name, power in powers:
            claim = f"{part}, {name}, {spacing}: the power that fits best"
            checks.append(near(claim, power, _power(measured[name, spacing], part), 0.5))
        additive = [measured[f"additive {depth}", spacing] for depth in DEPTHS]
        shallow, deep, error = additive[0], additive[-1], max(curves.error("B") for curves in additive)
        claim = f"B, additive at every depth, {spacing}: distance from a line"
        checks.append(at_most(claim, "linear", max(map(_sag, additive)), 0.04 + error))
        angle = np.degrees(np.arctan(np.polyfit(deep.x[:S], deep.mean("B"), 1)[0]))
        checks.append(near(f"B, additive M/4, {spacing}: angle in degrees", 45, angle, 5))
        gap = np.abs(shallow.mean("B") - measured["subtractive 4M", spacing].mean("B")).max()
        claim = f"B, 4M, {spacing}: distance of subtractive from additive"
        checks.append(at_most(claim, "similar", gap, 0.07 + shallow.error("B")))
    return Result(
        "Figure 8: the depth of thinning",
        _method(lab),
        list(_tables("8", measured)),
        [*checks, *_spacings_agree(measured)],
        [_panel(f"8{part}, {mode}", part, measured, f"{mode} ") for part in "AB" for mode in MODES],
    )
