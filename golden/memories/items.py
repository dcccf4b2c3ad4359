"""An item memory: stored vectors, searched by rank."""

from functools import cached_property

import numpy as np

from thinwire.golden.codes import packed
from thinwire.golden.codes.packed import Counts, Words
from thinwire.golden.memories.scoring import Ranking, best, weights
from thinwire.golden.memories.transposed import Transposed

_FEW = 2048
"""Fewer items than this are quicker to scan as they are."""


def plain_weights(items: int) -> tuple[Counts, Counts]:
    """The weights that make an item's rank its overlap."""
    return np.ones(items, np.int64), np.zeros(items, np.int64)


class Items:
    """Vectors of `n` bits, each with the weights `a` and `b` of its rank. They never change."""

    def __init__(self, n: int, words: Words, weights: tuple[Counts, Counts] | None = None) -> None:
        """Without `weights`, items rank by their similarity to the query."""
        self.n, self.words = n, words
        self._searched = False
        if weights is not None:
            self.weights = weights

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def weights(self) -> tuple[Counts, Counts]:
        return weights(self.n, packed.count(self.words))

    def overlaps(self, query: Words) -> Counts:
        """Transposing costs about ten plain scans, so it waits for a second query."""
        again, self._searched = self._searched, True
        if again and len(self) >= _FEW:
            return self._transposed.overlaps(query)
        return packed.overlap(self.words, np.broadcast_to(query, self.words.shape))

    @cached_property
    def _transposed(self) -> Transposed:
        return Transposed(self.n, self.words)

    def search(self, queries: Words, k: int) -> Ranking:
        """The best `k` items of each query, for `k` from 1 to the number of items."""
        a, b = self.weights
        ranking = Ranking(*np.empty((2, len(queries), k), np.int64))
        for row, query in enumerate(queries):
            ranks = self.overlaps(query) * a - packed.count(query) * b
            ranking.positions[row] = best(ranks, k)
            ranking.ranks[row] = ranks[ranking.positions[row]]
        return ranking
