"""The questions that decoding puts to a target about one vector, and how far to believe the answers."""

from collections.abc import Callable, Sequence
from math import comb, log, sqrt
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from thinwire.golden.codes.packed import Counts
from thinwire.golden.codes.space import Space
from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.encodings.plan import Plan
from thinwire.golden.memories.items import Items
from thinwire.golden.memories.scoring import Ranking
from thinwire.golden.thinning.variants import AND_NOT

Item = TypeVar("Item")

LIKELY, SURE = 8, 20
"""Degrees of `surprise`. Chance reaches them at most once in 3,000 tries, and once in 500 million."""


class Target(Protocol):
    """What decoding needs of a device."""

    space: Space

    def evaluate(self, items: Sequence[Item], planner: Callable[[Plan, Item], int]) -> Vectors: ...

    def rank(self, items: Items, queries: Vectors, k: int) -> Ranking: ...

    def shift(self, vectors: Vectors, by: int) -> Vectors: ...


class Part(NamedTuple):
    """A part of a digest, held against a vector."""

    present: Counts
    """The places of those of its ones that the vector has."""
    missing: int


def surprise(present: int, of: int, density: float) -> float:
    """-ln of Chernoff's bound on the chance that so many of some random places hold a one."""
    if present <= of * density:
        return 0
    absent, density = of - present, max(density, 1e-9)
    return present * log(present / of / density) + (absent and absent * log(absent / of / (1 - density)))


def contrast(inside: tuple[int, int], outside: tuple[int, int]) -> float:
    """-ln of the chance that the inside gets so many of the ones of two sets of places: Fisher's exact test.

    Each set is given as its numbers of ones and of zeros.
    """
    size, ones, zeros = sum(inside), inside[0] + outside[0], inside[1] + outside[1]
    ways = sum(comb(ones, size - lacking) * comb(zeros, lacking) for lacking in range(inside[1] + 1))
    return log(comb(ones + zeros, size)) - log(ways)


class Probes:
    """Tests parts against a vector on the target, until `work` parts have been tested."""

    def __init__(self, target: Target, vector: Vectors, work: int) -> None:
        self.target, self.vector, self.space, self.work = target, vector, target.space, work
        self.bits = np.asarray(vector)
        self.density = int(vector.ones) / self.space.n
        self.loss = 0.0
        """The share of its ones that the vector seems to have lost."""

    def afford(self, parts: int) -> int:
        """Pay for as many of so many parts as the work that is left allows."""
        parts = min(parts, self.work)
        self.work -= parts
        return parts

    def contained(
        self, items: Sequence[Item], planner: Callable[[Plan, Item], int], ones: int
    ) -> dict[Item, Part]:
        """The items whose parts, of about so many ones, are in the vector but for what it has lost."""
        items = items[: self.afford(len(items))]
        words, lost = self.vector.words, ones * self.loss
        lacking = self.target.evaluate(
            items, lambda plan, item: plan.add(AND_NOT, planner(plan, item), plan.given(words))
        )
        rows = np.flatnonzero(lacking.ones <= lost + 3.5 * sqrt(lost)).tolist()
        return self.parts([items[row] for row in rows], planner)

    def parts(self, items: Sequence[Item], planner: Callable[[Plan, Item], int]) -> dict[Item, Part]:
        found = {}
        for item, vector in zip(items, self.target.evaluate(items, planner), strict=True):
            present = np.flatnonzero(np.asarray(vector) & self.bits)
            found[item] = Part(present, int(vector.ones) - len(present))
        return found
