"""Measures the curves of Figures 7 and 8: the overlaps of composites, before and after thinning."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from thinwire.golden.encodings.plan import Plan
from thinwire.golden.thinning import variants
from thinwire.golden.thinning.requests import Mode
from thinwire.paper.equations import formula_k, permutive_ones, superposed
from thinwire.paper.lab import SPACINGS, Lab
from thinwire.paper.results import sampling_error

COMPOSITES = ("abcde", "abcdf", "abcfg", "abfgh", "afghi", "fghij")
S = 5

Floats = NDArray[np.float64]


class Procedure(NamedTuple):
    mode: Mode
    depth: float = 1
    """The ones to leave, in units of m."""
    exclusive: bool = False
    permutive: bool = False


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
        return permutive_ones(n, m, S), 1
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
