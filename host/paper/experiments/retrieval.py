"""Retrieval of components (section 6), and of the expressions of section 8."""

import numpy as np

from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.structures import parse
from thinwire.golden.thinning.requests import MODES
from thinwire.paper.lab import Lab
from thinwire.paper.results import Cell, Check, Result, Table, at_least, near

ONES, COMPONENTS, OTHERS = 1002, (341, 350, 334), (12, 7, 16)
"""The example of section 6."""

EXPRESSIONS = {
    "8.1": "knows(Sam, loves(John, Mary))",
    "8.5": "know(knowagt=sam, knowobj=love(loveagt=john, loveobj=mary))",
    "8.7": "{loves(John, Mary), loves(Tom, Wendy)}",
    "8.13": "{loves(lover=Tom, loved=Wendy), loves(lover=John, loved=Mary)}",
    "8.15": "cause(shout-at(John, Tom), hit(Tom, John))",
    "8.17": "{{d, {a, n}}, {v, {p, {d, n}}}}",
    "8.18": "F(a, f(y), f(y, F(a, b)))",
}


def section_6(lab: Lab) -> Result:
    device, n, m, runs = lab.device(), lab.setting.n, lab.setting.m, lab.setting.few_runs
    alphabet = device.vectors([device.atoms([f"{x}{run}" for run in range(runs)]) for x in "abcdef"])
    a, b, c = alphabet[:3]
    thinned: dict[str, Vectors] = {mode: device.thin(a | b | c, mode=mode) for mode in MODES}
    thinned |= {f"self-exclusive {mode}": device.thin_exclusive([a, b, c], mode=mode) for mode in MODES}
    rows: list[list[Cell]] = [["paper", ONES, *COMPONENTS, *OTHERS]]
    checks: list[Check] = []
    for name, vectors in thinned.items():
        overlaps = device.overlap(alphabet, vectors)
        rows.append([name, float(vectors.ones.mean()), *overlaps.mean(axis=1).tolist()])
        for claim, paper, measured in (
            ("ones", ONES * m / 1000, vectors.ones),
            ("overlap with a component", np.mean(COMPONENTS) * m / 1000, overlaps[:3]),
            ("overlap with another symbol", np.mean(OTHERS) * m * m / n / 10, overlaps[3:]),
        ):
            # The paper's figure is one draw, with its own error.
            within = 0.05 * paper + 2 * np.sqrt(paper * runs / measured.size)
            checks.append(near(f"{name}: {claim}", float(paper), measured.mean(), within))
        found = np.mean(overlaps[:3].min(axis=0) > overlaps[3:].max(axis=0))
        checks.append(at_least(f"{name}: runs in which a, b and c overlap most", "all", found, 1))
    return Result(
        "Section 6: retrieval of components",
        f"The target thins abc and counts its overlap with each of six symbols; the mean of {runs} runs. "
        "The checks scale the paper's counts to this n and m.",
        [Table("Overlaps with thinned abc", ["procedure", "ones", *"abcdef"], rows)],
        checks,
    )


def section_8(lab: Lab) -> Result:
    device, m = lab.device(), lab.setting.m
    structures = [parse(text) for text in EXPRESSIONS.values()]
    vectors = device.encode(structures, "nested")
    found = device.chunks(structures).retrieve(vectors)
    rows: list[list[Cell]] = []
    checks = []
    for number, structure, ones, (back, _) in zip(
        EXPRESSIONS, structures, vectors.ones.tolist(), found, strict=True
    ):
        rows.append([number, f"`{structure}`", ones, f"`{back}`"])
        checks.append(near(f"{number}: ones", m, ones, 0.05 * m + 3 * np.sqrt(m)))
        same = back == structure
        checks.append(
            Check(f"{number}: retrieved", "the same", "the same" if same else "another", "exact", same)
        )
    return Result(
        "Section 8: structured expressions",
        "The target encodes each expression, and takes it apart level by level through one memory that "
        "holds the chunks of them all.",
        [Table("Expressions", ["equation", "expression", "ones", "retrieved"], rows)],
        checks,
    )
