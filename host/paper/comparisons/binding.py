"""Who loves whom (equations 8.6 to 8.13), and finding components without their partners (section 9.1.3)."""

import numpy as np

from thinwire.golden.structures import parse
from thinwire.paper.comparisons.field import METHOD, NAMES, STORAGE, schemes
from thinwire.paper.lab import Lab
from thinwire.paper.results import (
    Cell,
    Check,
    Panel,
    Result,
    Series,
    Table,
    at_least,
    at_most,
    sampling_error,
)
from thinwire.paper.schemes.scheme import Codes
from thinwire.paper.schemes.thinning import CDT

COUPLES = (("John", "Mary"), ("Tom", "Wendy"), ("John", "Wendy"), ("Tom", "Mary"))
"""The first two are true. The others cross them."""
FORMS = {
    "role-filler": "loves{0}(lover{0}={1}{0}, loved{0}={2}{0})",
    "predicate-argument": "loves{0}({1}{0}, {2}{0})",
}
BYSTANDERS = 25
FULL = "CDT, full size"
"""With the n and m of the other experiments, and so beyond the storage that the others have."""
KEEPS = {
    ("role-filler", "CDT"): (True, "preserved (8.13)"),
    ("role-filler", "HRR"): (False, "lost (8.10)"),
    ("role-filler", "BSC"): (False, "its chunks are not bound (9.1.5)"),
    ("predicate-argument", "CDT"): (True, "preserved (8.7)"),
    ("predicate-argument", "HRR"): (True, "preserved (8.6)"),
    ("predicate-argument", "tensor"): (True, "preserved (8.6)"),
}


def _at_full_size(lab: Lab) -> list[list[Codes]]:
    def scores(text: str, run: int) -> Codes:
        propositions = [parse(text.format(run, *couple)) for couple in COUPLES]
        scheme = CDT(lab.device(), propositions)
        codes = scheme.encode(propositions)
        return scheme.compare(codes, scheme.superpose(codes[:2]))

    return [[scores(text, run) for run in range(lab.setting.runs)] for text in FORMS.values()]


def binding(lab: Lab) -> Result:
    runs = lab.setting.runs
    scores = np.zeros((len(FORMS), len(NAMES) + 1, runs, len(COUPLES)))
    found = np.zeros((len(NAMES), runs))
    for run in range(runs):
        bystanders = [parse(f"other{run}-{number}") for number in range(BYSTANDERS)]
        for row, (form, text) in enumerate(FORMS.items()):
            propositions = [parse(text.format(run, *couple)) for couple in COUPLES]
            for column, scheme in enumerate(schemes(lab, (form, run), propositions, bystanders)):
                codes = (scheme.encode if form == "role-filler" else scheme.relate)(propositions)
                scores[row, column, run] = scheme.compare(codes, scheme.superpose(codes[:2]))
                if form != "role-filler":
                    found[column, run] = scheme.components(codes[:1]) == [propositions[0].symbols]
    scores[:, -1] = _at_full_size(lab)
    names = [*NAMES, FULL]
    true, crossed = scores[..., :2], scores[..., 2:]
    told = (true.min(axis=-1) > crossed.max(axis=-1)).mean(axis=-1)
    margins = true.mean(axis=-1) - crossed.mean(axis=-1)

    rows: list[list[Cell]] = []
    checks: list[Check] = []
    for at in np.ndindex(told.shape):
        case = list(FORMS)[at[0]], names[at[1]]
        rows.append([*case, float(true[at].mean()), float(crossed[at].mean()), float(told[at])])
        if case in KEEPS:
            keeps, paper = KEEPS[case]
            claim = f"{case[1]}, {case[0]}: lead of the true propositions over the crossed"
            limit = 0.02 if keeps else 0.02 + sampling_error(margins[at])
            checks.append((at_least if keeps else at_most)(claim, paper, margins[at].mean(), limit))
    for form, share in zip(FORMS, told[:, -1], strict=True):
        checks.append(at_least(f"{FULL}, {form}: share of runs told apart", "preserved", share, 0.9))
    shares = dict(zip(NAMES, found.mean(axis=1).tolist(), strict=True))
    for name in "CDT", "HRR", "BSC", "tensor":
        claim = f"{name}: share of relations whose symbols are found without a partner"
        if name == "CDT":
            checks.append(at_least(claim, "by similarity (9.1.3)", shares[name], 0.9))
        else:
            checks.append(at_most(claim, "only by trying all combinations (9.1.3)", shares[name], 0.1))
    bars = [Series(form, names, row, "bar") for form, row in zip(FORMS, told.tolist(), strict=True)]
    return Result(
        "Who loves whom, and components without partners",
        "loves(John, Mary) and loves(Tom, Wendy) are superposed, and compared with themselves and with the "
        "two crossed propositions. A run tells them apart if both true ones score higher; chance gives "
        f"1 in 6. Then the three symbols of one relation are sought among {BYSTANDERS + 5}, one at a time. "
        f"RAAM is trained on all four propositions, and superposes by the mean. {runs} runs. {METHOD} "
        f'The exception is "{FULL}", with n={lab.setting.n:,} and m={lab.setting.m:,}.',
        [
            Table("Who loves whom", ["form", "scheme", "true", "crossed", "told apart"], rows),
            Table("Components without partners", ["scheme", "all three found"], list(shares.items())),
            STORAGE,
        ],
        checks,
        [
            Panel("Who loves whom", "", "share of runs told apart", bars),
            Panel(
                "Components without partners",
                "",
                "share of runs with all found",
                [Series("predicate-argument", NAMES, list(shares.values()), "bar")],
            ),
        ],
    )
