"""Figures 7 and 8: how thinning preserves similarity (section 7)."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from thinwire.golden.encodings.plan import Plan
from thinwire.golden.thinning import variants
from thinwire.golden.thinning.requests import MODES, Mode
from thinwire.paper.lab import SPACINGS, Lab, formula_k, superposed
from thinwire.paper.results import (
    Cell,
    Check,
    Panel,
    Result,
    Series,
    Table,
    at_least,
    at_most,
    near,
    sampling_error,
)

COMPOSITES = ("abcde", "abcdf", "abcfg", "abfgh", "afghi", "fghij")
S = 5
DEPTHS = {"4M": 4, "2M": 2, "M": 1, "M/2": 0.5, "M/4": 0.25}
INDEPENDENT_RUN = {"CDTadd": (0.67, 0.41, 0.21, 0.08, 0.01), "CDTsub": (0.59, 0.32, 0.16, 0.07, 0.01)}
"""Figure 7A from another implementation with random shifts, for 4 down to 0 shared components."""
STYLES = {"even": "o-", "random": "x--"}

Floats = NDArray[np.float64]


class Procedure(NamedTuple):
    mode: Mode
    depth: float = 1
    """The ones to leave, in units of m."""
    exclusive: bool = False
    permutive: bool = False


FIGURE_7 = {
    "CDTadd": Procedure("additive"),
    "CDTsub": Procedure("subtractive"),
    "CDTadd-sl": Procedure("additive", exclusive=True),
    "CDTsub-sl": Procedure("subtractive", exclusive=True),
    "Paired-M": Procedure("additive", permutive=True),
}
FIGURE_8 = {f"{mode} {name}": Procedure(mode, depth) for mode in MODES for name, depth in DEPTHS.items()}


class Curves(NamedTuple):
    """A run to a row and a composite to a column: overlaps with the first composite, over its ones."""

    unthinned: Floats
    thinned: Floats
    subsets: Floats
    """Of component `a`, which the last composite lacks."""
    k: int
    ones: float

    @property
    def x(self) -> Floats:
        return np.asarray(self.unthinned.mean(axis=0))

    def mean(self, part: str) -> Floats:
        return np.asarray((self.thinned if part == "A" else self.subsets).mean(axis=0))

    def error(self, part: str) -> float:
        return float(sampling_error(self.thinned if part == "A" else self.subsets).max())


Measured = dict[tuple[str, str], Curves]
"""By the procedure's name and the spacing of its shifts."""


def _sizes(lab: Lab, procedure: Procedure) -> tuple[int, int]:
    """The ones of a component, and K by equation 4.14 or 4.16, rounded to the nearest as the paper asks."""
    n, m = lab.setting.n, lab.setting.m
    if procedure.permutive:
        return round(n * superposed((m / n) ** 0.5, 1 / S)), 1
    kept = procedure.depth * m / n / superposed(m / n, S)
    return m, max(1, round(formula_k(procedure.mode, superposed(m / n, S - procedure.exclusive), kept)))


def measure(lab: Lab, procedures: dict[str, Procedure]) -> Measured:
    device, cases = lab.device(), list(product(procedures, SPACINGS))
    sizes = {name: _sizes(lab, procedure) for name, procedure in procedures.items()}
    densities = sorted({ones for ones, _ in sizes.values()})
    runs = []
    for run in range(lab.setting.runs):
        plan = Plan(device.space)
        steps: dict[tuple[str, object], int] = {}
        for composite in ("a", *COMPOSITES):
            parts = {ones: [plan.symbol(f"{x}{run}", ones) for x in composite] for ones in densities}
            steps.update({(composite, ones): plan.superpose(parts[ones]) for ones in densities})
            for name, spacing in cases if composite != "a" else []:
                (ones, k), procedure = sizes[name], procedures[name]
                thin = variants.self_exclusive if procedure.exclusive else variants.auto
                request = lab.figure_4(procedure.mode, k, spacing, run)
                steps[composite, (name, spacing)] = thin(plan, parts[ones], request)
        vectors = dict(zip(steps, device.run(plan, list(steps.values())), strict=True))
        rows = []
        for case in cases:
            ones = sizes[case[0]][0]
            z, thinned = (device.vectors([vectors[x, kind] for x in COMPOSITES]) for kind in (ones, case))
            overlaps = [
                (v & v[0]).ones / np.maximum(v[0].ones, 1) for v in (z, thinned, thinned & vectors["a", ones])
            ]
            rows.append([*overlaps, thinned.ones])
        runs.append(rows)
    return {
        case: Curves(z, thinned, subsets[:, :S], sizes[case[0]][1], float(ones.mean()))
        for case, (z, thinned, subsets, ones) in zip(cases, np.transpose(runs, (1, 2, 0, 3)), strict=True)
    }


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
