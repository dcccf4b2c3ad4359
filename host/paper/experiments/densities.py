"""Tables 2 to 4 and Figure 1: the densities that superposition and thinning give."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product

import numpy as np

from thinwire.golden.encodings.plan import Plan
from thinwire.golden.thinning import variants
from thinwire.golden.thinning.choice import FRACTION, exact_k
from thinwire.golden.thinning.requests import DEFAULT_MODE, Mode, ToOnes
from thinwire.paper.equations import formula_k, superposed
from thinwire.paper.lab import SPACINGS, Lab
from thinwire.paper.results import Cell, Check, Panel, Result, Series, Table, at_most

TABLE_2 = {
    0.001: (0.032, 0.100, 0.178, 0.251, 0.316, 0.373, 0.422, 0.464, 0.501, 0.534, 0.562),
    0.010: (0.100, 0.215, 0.316, 0.398, 0.464, 0.518, 0.562, 0.599, 0.631, 0.658, 0.681),
    0.015: (0.122, 0.247, 0.350, 0.432, 0.497, 0.549, 0.592, 0.627, 0.657, 0.683, 0.705),
}
TABLE_3 = {
    0.001: (346.2, 135.0, 71.8, 44.5, 30.3, 21.9),
    0.005: (69.0, 26.8, 14.2, 8.8, 6.0, 4.3),
    0.010: (34.3, 13.3, 7.0, 4.4, 2.9, 2.1),
}
TABLE_4 = {
    0.001: (346.2, 365.7, 345.9, 321.1, 297.7, 277.0),
    0.005: (69.0, 72.7, 68.6, 63.6, 58.8, 54.6),
    0.010: (34.3, 36.1, 34.0, 31.4, 29.0, 26.8),
}
LN_S_OVER_S = (0.347, 0.366, 0.347, 0.322, 0.299, 0.278)
LEVELS = {2: 7, 3: 5, 5: 3}
"""The levels of Figure 1, by the components of an item."""


def table_2(lab: Lab) -> Result:
    device, n = lab.device(), lab.setting.n
    cells = [(goal, k, p) for goal, row in TABLE_2.items() for k, p in enumerate(row, 2)]

    def conjunction(plan: Plan, cell: tuple[float, int, float]) -> int:
        atom = plan.symbol(str(cell), round(cell[2] * n))
        shifts = lab.rng("table 2", cell).choice(n, cell[1], replace=False).tolist()
        return variants.conjunction(plan, [plan.superpose([atom], [shift]) for shift in shifts])

    ones = device.evaluate(cells, conjunction).ones.tolist()
    rows = [[goal, k, p, goal ** (1 / k), count / n] for (goal, k, p), count in zip(cells, ones, strict=True)]
    return Result(
        "Table 2: direct conjunctive thinning",
        "The target ANDs K vectors of the paper's density p, which are random shifts of one atom.",
        [Table("Table 2", ["p'", "K", "p (paper)", "p (equation 4.2)", "p' (measured)"], rows)],
        [
            at_most(
                "equation 4.2 gives p (largest difference)",
                "33 values",
                max(abs(r[2] - r[3]) for r in rows),
                0.0006,
            ),
            at_most(
                "the conjunction has density p' (largest difference, in standard deviations)",
                "p'",
                max(abs(row[4] - row[0]) / np.sqrt(row[0] / n) for row in rows),
                4,
            ),
        ],
    )


def _table_of_k(lab: Lab, title: str, mode: Mode, paper: Mapping[float, tuple[float, ...]]) -> Result:
    device, n, runs = lab.device(), lab.setting.n, lab.setting.few_runs
    cells = [(p, s, k) for p, row in paper.items() for s, k in enumerate(row, 2)]

    def thinned(plan: Plan, case: tuple[int, tuple[float, int, float], str]) -> int:
        run, (p, s, k), spacing = case
        parts = [plan.symbol(f"x{part} {run}", round(p * n)) for part in range(s)]
        return variants.auto(plan, parts, lab.figure_4(mode, round(k), spacing, run))

    ones = device.evaluate(list(product(range(runs), cells, SPACINGS)), thinned).ones
    measured = ones.reshape(runs, len(cells), len(SPACINGS)).mean(axis=0) / n
    p, s, k = np.array(cells).T
    formula = np.array([formula_k(mode, p * s, 1 / s) for p, s, _ in cells])
    fixed = np.array(
        [exact_k(n, z := round(p * n) * s, z, round(p * n), mode == "additive") for p, s, _ in cells]
    )
    fixed = fixed / (1 << FRACTION)
    checks = [
        at_most("the equation gives K (largest difference)", "18 values", np.abs(formula - k).max(), 0.06),
        at_most(
            "so does the golden model of the chip's fixed-point routine (largest relative difference)",
            "18 values",
            np.abs(fixed / k - 1).max(),
            0.04,
        ),
    ]
    for p_here, (spacing, left) in product(paper, zip(SPACINGS, measured.T, strict=True)):
        claim = f"K {spacing} shifts leave density {p_here} (largest relative difference)"
        error = np.abs(left[p == p_here] / p_here - 1).max()
        checks.append(at_most(claim, str(p_here), error, 0.12 + 3 / np.sqrt(p_here * n * runs)))
    columns = ["p", "S", "K (paper)", "K (equation)", "K (fixed point)"]
    return Result(
        title,
        "The host works out the columns of K. "
        f"The target thins S atoms of density p with the paper's K, rounded. The mean of {runs} runs may "
        "miss p by 12%, for that rounding and the ones that coincide, and by three standard errors.",
        [
            Table(
                title,
                [*columns, *(f"density ({spacing} shifts)" for spacing in SPACINGS)],
                np.column_stack([p, s, k, formula, fixed, measured]).tolist(),
            )
        ],
        checks,
    )


def table_3(lab: Lab) -> Result:
    return _table_of_k(lab, "Table 3: K for additive thinning", "additive", TABLE_3)


def table_4(lab: Lab) -> Result:
    result = _table_of_k(lab, "Table 4: K for subtractive thinning", "subtractive", TABLE_4)
    rows = [[s, paper, float(np.log(s) / s)] for s, paper in enumerate(LN_S_OVER_S, 2)]
    check = at_most(
        "ln S / S (largest difference)", "6 values", max(abs(row[1] - row[2]) for row in rows), 0.0006
    )
    table = Table("ln S / S", ["S", "paper", "computed"], rows)
    return replace(result, tables=[*result.tables, table], checks=[*result.checks, check])


def figure_1(lab: Lab) -> Result:
    device, n, m = lab.device(), lab.setting.n, lab.setting.m

    def item(plan: Plan, s: int, level: int, number: int, thinned: bool) -> int:
        if not level:
            return plan.symbol(f"x{number}", m)
        union = plan.superpose([item(plan, s, level - 1, number * s + part, thinned) for part in range(s)])
        return plan.add(ToOnes(DEFAULT_MODE, level, m), union) if thinned else union

    rows: list[list[Cell]] = []
    series: list[Series] = []
    checks: list[Check] = []
    for s, top in LEVELS.items():
        levels = list(range(top + 1))
        cases = [(s, level, 0, thinned) for thinned in (False, True) for level in levels]
        ones = device.evaluate(cases, lambda plan, case: item(plan, *case)).ones
        plain, thinned = ones.reshape(2, -1) / n
        formula = np.array([superposed(m / n, s**level) for level in levels])
        rows += [
            [s, level, *row] for level, row in enumerate(np.column_stack([formula, plain, thinned]).tolist())
        ]
        for density, style in (plain, "o"), (formula, "-"), (thinned, "x--"):
            series.append(Series(f"S={s}", levels, density.tolist(), style))
        checks += [
            at_most(
                f"S={s}: superposition follows equation 2.2 (largest relative difference)",
                "1 - (1 - p)^H",
                np.abs(plain / formula - 1).max(),
                2 / np.sqrt(n),
            ),
            at_most(
                f"S={s}: thinning keeps the density (largest relative difference)",
                "about p",
                np.abs(thinned * n / m - 1).max(),
                0.05 + 3 / np.sqrt(m),
            ),
        ]
    title = "o superposed, on the line of equation 2.2; x thinned at every level"
    return Result(
        "Figure 1: the growth of density",
        "The target builds an item of each level from S items of the level below.",
        [Table("Density", ["S", "level", "equation 2.2", "superposed", "thinned"], rows)],
        checks,
        [Panel(title, "level", "density", series, log=True)],
    )
