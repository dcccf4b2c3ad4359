"""The weights of a Willshaw memory (equation 2.4), as items whose ranks are the units' inputs."""

from functools import cached_property

import numpy as np

from thinwire.golden.codes import packed
from thinwire.golden.codes.packed import Counts, Words
from thinwire.golden.memories.items import Items, Kernel, plain_weights


class Synapses(Items):
    """The rows of W, the OR of each pattern's outer product with itself.

    Item `i` is the row of `units[i]`. Units in no pattern have empty rows, and are left out.

    W takes 1.25 GB at n=100,000, where the most patterns that it can tell apart take under 100 MB. So the
    patterns are kept, and a row is formed when it is needed: it is the OR of the patterns that hold its unit.
    """

    def __init__(self, n: int, patterns: Words) -> None:
        self.n, self.patterns = n, patterns
        self.units = np.flatnonzero(packed.unpack(np.bitwise_or.reduce(patterns), n))
        self.weights = plain_weights(len(self.units))

    def __len__(self) -> int:
        return len(self.units)

    @cached_property
    def words(self) -> Words:  # type: ignore[override]
        return self.rows(self.units)

    def rows(self, units: Counts) -> Words:
        rows = packed.zeros(len(units), self.n)
        for row, unit in zip(rows, units.tolist(), strict=True):
            holders = np.flatnonzero(self.patterns[:, unit >> 6] & np.uint64(1 << unit % 64))
            np.bitwise_or.reduce(self.patterns[holders], out=row)
        return rows

    def overlaps(self, queries: Words, kernel: Kernel) -> Counts:
        """W is symmetric, so the sum of a query's own few rows is its overlap with every row."""
        sums = np.zeros((len(queries), self.n), np.int64)
        for total, query in zip(sums, queries, strict=True):
            active = np.flatnonzero(packed.unpack(query, self.n))
            for part in packed.batches(len(active), self.n // 8):
                total += packed.unpack(self.rows(active[part]), self.n).sum(axis=0, dtype=np.int32)
        return sums[:, self.units]
