"""Similarity, and the integer ranks that stand for it in a search.

The correlation of two vectors' bits corrects their overlap for size and chance:

    r = (n * overlap - |x| * |y|) / sqrt(|x| * (n - |x|) * |y| * (n - |y|))

For one query that is proportional to `overlap * a - |query| * b`, where `a` and `b` depend only on the item.
Every target ranks by that integer, so all agree exactly. The similarity that is shown is `5r / (4 + |r|)`,
which keeps the order, 0 and 1, and follows people's ratings more closely than `r` does.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from thinwire.golden.codes.packed import Counts

WEIGHT_BITS = 24


class Ranking(NamedTuple):
    """The best items of each query, a query to a row: best first, and the earlier item first in a tie."""

    positions: Counts
    ranks: Counts


def similarity(n: int, overlap: Counts, x: Counts, y: Counts) -> NDArray[np.float64]:
    """The similarity of vectors with `x` and `y` ones. An empty or full one is like nothing but itself."""
    spread = np.sqrt((x * (n - x)).astype(np.float64) * (y * (n - y)))
    correlation = (n * overlap - x * y) / np.maximum(spread, 1)
    return np.where((overlap == x) & (overlap == y), 1.0, _calibrated(correlation))[()]


def weights(n: int, ones: Counts) -> tuple[Counts, Counts]:
    """`a` and `b` for items with so many ones. IEEE arithmetic rounds them alike everywhere."""
    spread = ones * (n - ones)
    a = (spread > 0) * 2.0 ** (WEIGHT_BITS - 1) * np.sqrt(n / np.maximum(spread, 1))
    return np.rint(a).astype(np.int64), np.rint(a * ones / n).astype(np.int64)


def scores(n: int, ranks: Counts, query_ones: Counts) -> NDArray[np.float64]:
    """Ranks on the scale of `similarity`: each over the rank that its query would give itself."""
    a, b = weights(n, query_ones)
    return _calibrated(ranks / np.maximum(query_ones * (a - b), 1)[:, None])


def _calibrated(correlation: NDArray[np.float64]) -> NDArray[np.float64]:
    bent: NDArray[np.float64] = 5 * correlation / (4 + np.abs(correlation))
    return bent


def best(ranks: Counts, k: int) -> Counts:
    """The places of the `k` highest ranks of one query, in the order of a `Ranking`."""
    candidates = np.flatnonzero(ranks >= np.partition(ranks, -k)[-k])
    return candidates[np.argsort(-ranks[candidates], kind="stable")[:k]]


def merge(earlier: Ranking, later: Ranking, k: int) -> Ranking:
    """The best `k` of two rankings, where all of the first one's items come before the second's."""
    positions, ranks = (np.concatenate(parts, axis=1) for parts in zip(earlier, later, strict=True))
    order = np.argsort(-ranks, axis=1, kind="stable")[:, :k]
    return Ranking(np.take_along_axis(positions, order, 1), np.take_along_axis(ranks, order, 1))
