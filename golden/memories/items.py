"""An item memory: stored vectors, searched by rank."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from thinwire.golden.codes import packed
from thinwire.golden.codes.packed import Counts, Words
from thinwire.golden.memories.scoring import Ranking, best, weights

Kernel = Callable[[Words, Words], NDArray[np.integer]]
"""Computes `packed.overlaps`."""

_QUERIES = 32
"""So many queries share one reading of the items."""


def plain_weights(items: int) -> tuple[Counts, Counts]:
    """The weights that make an item's rank its overlap."""
    return np.ones(items, np.int64), np.zeros(items, np.int64)


class Items:
    """Vectors of `n` bits, each with the weights `a` and `b` of its rank. They never change."""

    def __init__(self, n: int, words: Words, weights: tuple[Counts, Counts] | None = None) -> None:
        """Without `weights`, items rank by their similarity to the query."""
        self.n, self.words = n, words
        if weights is not None:
            self.weights = weights

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def weights(self) -> tuple[Counts, Counts]:
        return weights(self.n, packed.count(self.words))

    def overlaps(self, queries: Words, kernel: Kernel) -> NDArray[np.integer]:
        return kernel(queries, self.words)

    def search(self, queries: Words, k: int, kernel: Kernel = packed.overlaps) -> Ranking:
        """The best `k` items of each query, for `k` from 1 to the number of items."""
        (a, b), ones = self.weights, packed.count(queries)
        ranking = Ranking(*np.empty((2, len(queries), k), np.int64))
        for first in range(0, len(queries), _QUERIES):
            for row, overlaps in enumerate(self.overlaps(queries[first : first + _QUERIES], kernel), first):
                ranks = overlaps * a - ones[row] * b
                ranking.positions[row] = best(ranks, k)
                ranking.ranks[row] = ranks[ranking.positions[row]]
        return ranking
