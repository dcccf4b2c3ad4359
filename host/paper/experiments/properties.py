"""Table 1: the ten requirements of section 3, measured for each procedure."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.encodings.plan import Plan
from thinwire.golden.thinning import variants
from thinwire.golden.thinning.requests import MODES, ByShifts, ToOnes
from thinwire.paper.equations import permutive_ones
from thinwire.paper.lab import Lab
from thinwire.paper.results import Cell, Check, Result, Table

PROCEDURES = ("direct", "permutive", *MODES)
YES, PARTLY, NO = "Yes", "Partly", "No"


class Trial:
    """One procedure on components of one density. A composite is spelt by its components, as in "abc".

    A capital letter has twice the ones of its small one, and a digit shares half of its ones with `a`.
    """

    def __init__(self, lab: Lab, procedure: str, ones: int) -> None:
        self._lab, self._procedure, self._ones = lab, procedure, ones
        self.n, self.m = lab.setting.n, lab.setting.m
        self.thinned = cache(self.thin)
        self.component = cache(lambda letter: self._runs(lambda plan, run: self._atom(plan, letter, run)))

    def _runs(self, planner: Callable[[Plan, int], int]) -> Vectors:
        return self._lab.device().evaluate(range(self._lab.setting.few_runs), planner)

    def _atom(self, plan: Plan, letter: str, run: int) -> int:
        if letter.isdigit():
            return plan.superpose([plan.symbol(f"{x}{run}", self._ones // 2) for x in ("a", letter)])
        return plan.symbol(f"{letter.lower()}{run}", self._ones << letter.isupper())

    def thin(self, composite: str, depth: float = 1) -> Vectors:
        """A vector for each run. Only additive and subtractive thinning can heed `depth`."""

        def planner(plan: Plan, run: int) -> int:
            parts = [self._atom(plan, letter, run) for letter in composite]
            for mode in MODES:
                if self._procedure == mode:
                    return variants.auto(plan, parts, ToOnes(mode, 1, round(depth * self.m)))
            if self._procedure == "permutive":
                return variants.auto(plan, parts, ByShifts("additive", plan.space.schedule.runs(1, 1)))
            return variants.conjunction(plan, parts)

        return self._runs(planner)

    def subset(self, letter: str, composite: str) -> Vectors:
        return self.component(letter) & self.thinned(composite)


def _share(x: Vectors, y: Vectors) -> float:
    """The share of the ones of `x` that `y` has too, over all runs. NaN if `x` has too few to tell."""
    return float((x & y).ones.sum() / x.ones.sum()) if x.ones.sum() >= 10 else np.nan


def _determinism(t: Trial) -> list[float]:
    return [float((t.thin("ab") ^ t.thinned("ab")).ones.sum())]


def _inputs(t: Trial) -> list[float]:
    return [_share(t.component("a"), t.thinned(x, 0.5)) for x in ("a", "ab")]


def _sampling(t: Trial) -> list[float]:
    return [
        _share(t.thinned("AB"), t.component("A") | t.component("B")) * bool(t.subset("A", "AB").ones.any())
    ]


def _proportion(t: Trial) -> list[float]:
    return [float(t.subset("A", "Ab").ones.sum() / max(t.subset("b", "Ab").ones.sum(), 1))]


def _uniformity(t: Trial) -> list[float]:
    return [max(abs(float(t.thinned(x).ones.mean()) / t.m - 1) for x in ("ab", "abc", "abcde", "a12"))]


def _control(t: Trial) -> list[float]:
    return [max(abs(float(t.thinned("abc", d).ones.mean()) / (d * t.m) - 1) for d in (0.5, 1.5))]


def _unstructured(t: Trial) -> list[float]:
    abc = t.thinned("abc")
    return [float(np.min([_share(abc, t.component(x)) for x in "abc"]) - _share(abc, t.component("d")))]


def _subsets(t: Trial) -> list[float]:
    a = t.subset("a", "abc")
    return [_share(a, t.thinned("abd")) - _share(a, t.thinned("aef"))]


def _structured(t: Trial) -> list[float]:
    return [_share(t.thinned("abc"), t.thinned("abd")) - _share(t.thinned("abc"), t.thinned("def"))]


def _binding(t: Trial) -> list[float]:
    return [1 - _share(t.subset("a", "abc"), t.thinned("abd"))]


class Property(NamedTuple):
    name: str
    what: str
    measure: Callable[[Trial], list[float]]
    least: float
    most: float
    paper: Sequence[str]
    """For direct and for permutive thinning. The paper gives additive and subtractive thinning all ten."""


PROPERTIES = (
    Property(
        "Determinism (3.1)", "bits that differ when ab is thinned twice", _determinism, 0, 0, (YES, YES)
    ),
    Property(
        "Variable number of inputs (3.2)",
        "share of a that is kept, alone and in ab",
        _inputs,
        0.001,
        0.9,
        (PARTLY, YES),
    ),
    Property(
        "Sampling of inputs (3.3)", "share of the result that lies in its inputs", _sampling, 1, 1, (YES, YES)
    ),
    Property(
        "Proportional sampling (3.4)",
        "ones from a over ones from b, when a is twice as dense",
        _proportion,
        1.5,
        2.5,
        (NO, YES),
    ),
    Property(
        "Uniform low density (3.5)",
        "largest relative miss of m, for 2, 3, 5 and 3 correlated inputs",
        _uniformity,
        0,
        0.25,
        (NO, NO),
    ),
    Property(
        "Density control (3.6)",
        "largest relative miss of m/2 and 3m/2, when asked for",
        _control,
        0,
        0.25,
        (NO, NO),
    ),
    Property(
        "Unstructured similarity (3.7)",
        "share of abc in its least component, less that in d",
        _unstructured,
        0.1,
        1,
        (PARTLY, YES),
    ),
    Property(
        "Similarity of subsets (3.8)",
        "share of a's subset in abc that is in abd, less that in aef",
        _subsets,
        0.1,
        1,
        (PARTLY, YES),
    ),
    Property(
        "Structured similarity (3.9)",
        "share of abc that is in abd, less that in def",
        _structured,
        0.1,
        1,
        (PARTLY, YES),
    ),
    Property(
        "Binding (3.10)", "share of a's subset in abc that is not in abd", _binding, 0.1, 1, (PARTLY, YES)
    ),
)


def table_1(lab: Lab) -> Result:
    n, m = lab.setting.n, lab.setting.m
    tuned = {
        "direct": round(n * (m / n) ** (1 / 3)),
        "permutive": permutive_ones(n, m, 3),
    }
    trials = {
        name: [Trial(lab, name, ones) for ones in sorted({m, tuned.get(name, m)})] for name in PROCEDURES
    }
    rows: list[list[Cell]] = []
    checks = []
    for name, what, measure, least, most, paper in PROPERTIES:
        rows.append([name, what])
        for procedure, theirs in zip(PROCEDURES, (*paper, YES, YES), strict=True):
            values = [value for trial in trials[procedure] for value in measure(trial)]
            held = [least <= value <= most for value in values]
            verdict = YES if all(held) else PARTLY if any(held) else NO
            figures = ", ".join("empty" if np.isnan(value) else f"{value:.2g}" for value in values)
            rows[-1].append(f"{verdict} ({figures})")
            claim, rule = f"{name}, {procedure}", f"a case holds from {least} to {most}"
            checks.append(Check(claim, theirs, f"{verdict} ({figures})", rule, verdict == theirs))
    return Result(
        "Table 1: properties of the procedures",
        f"Each property is measured over {lab.setting.few_runs} runs, on components of m ones. Direct and "
        "permutive thinning get a second try, on components so dense that three of them leave m ones. "
        'A property is "Yes" if every case holds, "No" if none does, and otherwise "Partly", which stands '
        'for the paper\'s "Yes-No" and "No-Yes".',
        [Table("Table 1", ["property", "measure", *PROCEDURES], rows)],
        checks,
    )
