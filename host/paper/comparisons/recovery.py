"""Recovering structures as they get deeper, and under noise."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from thinwire.golden.structures import Structure
from thinwire.paper.comparisons.field import METHOD, NAMES, STORAGE, schemes
from thinwire.paper.lab import Lab
from thinwire.paper.results import Panel, Result, Series, Table, at_least
from thinwire.paper.schemes.scheme import Codes, Node

PREDICATES, LEAVES = 8, 24
NOISE = (0.0, 0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
NOISY_DEPTH = 2
STYLES = ("o-", "s--", "^-.", "D:", "v-")


def _tree(rng: np.random.Generator, depth: int) -> Node:
    if not depth:
        return Node(f"x{rng.integers(LEAVES)}")
    return Node(f"f{rng.integers(PREDICATES)}", tuple((place, _tree(rng, depth - 1)) for place in (1, 2)))


def damaged(rng: np.random.Generator, codes: Codes, share: float) -> Codes:
    """Codes with a share of their elements redrawn from the code's own, which suits every kind of code."""
    return np.where(rng.random(codes.shape) < share, rng.permuted(codes, axis=1), codes)


def _right(found: Sequence[Structure | None], wanted: Sequence[Structure]) -> list[float]:
    """The share recovered exactly, for each repeat of `wanted` in `found`."""
    same = [structure == wanted[place % len(wanted)] for place, structure in enumerate(found)]
    return [float(share) for share in np.reshape(same, (-1, len(wanted))).mean(axis=1)]


def recovery(lab: Lab) -> Result:
    count = min(lab.setting.runs, 20)
    depths = list(range(1, 6 if count == 20 else 4))
    kept: dict[str, list[float]] = {name: [] for name in NAMES}
    new: dict[str, list[float]] = {name: [] for name in NAMES}
    noisy: dict[str, list[float]] = {}
    for depth in depths:
        rng = lab.rng("trees", depth)
        known, others = ([_tree(rng, depth).structure() for _ in range(count)] for _ in range(2))
        for scheme in schemes(lab, depth, known, others, epochs=150 * count):
            codes, levels = scheme.encode(known), NOISE if depth == NOISY_DEPTH else NOISE[:1]
            noise = lab.rng("noise", scheme.name)
            shares = _right(
                scheme.decode(np.concatenate([damaged(noise, codes, x) for x in levels]), chunks=True), known
            )
            kept[scheme.name].append(shares[0])
            new[scheme.name] += _right(scheme.decode(scheme.encode(others)), others)
            if depth == NOISY_DEPTH:
                noisy[scheme.name] = shares
    parts: list[tuple[str, str, Sequence[float], dict[str, list[float]]]] = [
        ("With a memory of the parts", "depth", depths, kept),
        ("New trees, from the vocabulary alone", "depth", depths, new),
        (f"Under noise: depth {NOISY_DEPTH}, with the memory", "share of elements redrawn", NOISE, noisy),
    ]
    return Result(
        "Recovering structures",
        f"The share of {count} random full binary trees, over {PREDICATES} predicates and {LEAVES} leaves, "
        "that are decoded exactly. A memory holds the trees' proper parts, but not the trees. RAAM has no "
        "such memory: it is trained on those trees whole, and has not seen the new ones. All but CDT are "
        f"told which symbols take arguments. {METHOD}",
        [
            *(
                Table(title, [axis, *NAMES], list(zip(x, *(y[name] for name in NAMES), strict=True)))
                for title, axis, x, y in parts
            ),
            STORAGE,
        ],
        [
            at_least(
                "CDT with a memory of chunks, at its worst depth",
                "retrieval level by level (6)",
                min(kept["CDT"]),
                0.9,
            ),
            at_least("CDT from the alphabet, at depth 1", "retrieval of components (6)", new["CDT"][0], 0.9),
        ],
        [
            Panel(
                title,
                axis,
                "share recovered",
                [Series(name, x, y[name], style) for name, style in zip(NAMES, cycle(STYLES))],
            )
            for title, axis, x, y in parts
        ],
    )
