"""Plate's analogies: how like "Spot bit Jane, causing Jane to flee from Spot" five other episodes are."""

import numpy as np

from thinwire.golden.structures import Structure, parse
from thinwire.paper.comparisons.field import METHOD, NAMES, STORAGE, schemes
from thinwire.paper.lab import Lab
from thinwire.paper.results import Cell, Panel, Result, Series, Table, at_least
from thinwire.paper.schemes.algebras import Algebra
from thinwire.paper.schemes.scheme import Node

TYPES = {
    **dict.fromkeys(("Jane", "John", "Fred"), "person"),
    **dict.fromkeys(("Spot", "Fido", "Rover"), "dog"),
    "Felix": "cat",
    "Mort": "mouse",
}
PROBE = "cause(bite(Spot, Jane), flee(Jane, Spot))"
EPISODES = {
    "literal": "cause(bite(Fido, John), flee(John, Fido))",
    "cross-mapped": "cause(bite(Fred, Rover), flee(Rover, Fred))",
    "surface": "cause(flee(John, Fido), bite(Fido, John))",
    "analogy": "cause(bite(Mort, Felix), flee(Felix, Mort))",
    "first-order": "cause(flee(Mort, Felix), bite(Felix, Mort))",
}


def episode(text: str, run: int, *, fillers: bool = False) -> Structure:
    """Each predicate with roles of its own, and each entity as its type and its name.

    With `fillers`, a proposition also holds its fillers unbound. That is Plate's form, which he needs because
    a convolution resembles neither of its factors.
    """

    def rebuilt(node: Node) -> Node:
        head = f"{node.head}{run}"
        if not node.parts:
            return Node(None, ((None, Node(f"{TYPES[str(node.head)]}{run}")), (None, Node(head))))
        bound = tuple((f"{head}-{place}", rebuilt(part)) for place, part in node.parts)
        unbound = Node(None, tuple((None, part) for _, part in bound))
        return Node(head, (*bound, (None, unbound)) if fillers else bound)

    return rebuilt(Node.of(parse(text))).structure()


def analogies(lab: Lab) -> Result:
    runs, texts = lab.setting.runs, [PROBE, *EPISODES.values()]
    scores = np.zeros((len(NAMES), runs, len(EPISODES)))
    for run in range(runs):
        plain, plates = ([episode(text, run, fillers=x) for text in texts] for x in (False, True))
        for row, scheme in enumerate(schemes(lab, ("analogies", run), plain)):
            codes = scheme.encode(plates if isinstance(scheme, Algebra) else plain)
            scores[row, run] = scheme.compare(codes[1:], codes[0])

    def lead(s: np.ndarray) -> np.ndarray:
        """The narrower of the two gaps in Plate's order."""
        return np.asarray(
            np.minimum(s[..., 0] - s[..., 1:3].max(-1), s[..., 1:3].min(-1) - s[..., 3:].max(-1))
        )

    means = scores.mean(axis=1)
    rows: list[list[Cell]] = [
        [name, *mean.tolist(), "yes" if lead(mean) > 0 else "no", float((lead(each) > 0).mean())]
        for name, mean, each in zip(NAMES, means, scores, strict=True)
    ]
    order = "literal, then cross-mapped and surface, then the others"
    bars = [Series(name, NAMES, y, "bar") for name, y in zip(EPISODES, means.T.tolist(), strict=True)]
    return Result(
        "Plate's analogies",
        f"The similarity of five episodes to {PROBE}, over {runs} runs. HRR, BSC and tensors add each "
        "proposition's fillers to its bindings, as Plate does. RAAM is trained on all six. The order is "
        f"Plate's result for HRRs; the paper makes no claim about it for CDT. {METHOD}",
        [
            Table(
                "Similarity to the probe",
                ["scheme", *EPISODES, "in Plate's order", "share of runs in it"],
                rows,
            ),
            STORAGE,
        ],
        [
            at_least(
                f"{name} ranks in Plate's order (narrowest gap)", order, lead(means[NAMES.index(name)]), 0.01
            )
            for name in ("HRR", "CDT")
        ],
        [Panel("Similarity to the probe", "", "similarity", bars)],
    )
