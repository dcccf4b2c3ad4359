"""The `golden` target."""

from collections.abc import Sequence
from typing import Any

import numkong
import numpy as np
from numpy.typing import NDArray

from thinwire.driver.backend import Advance, Stats
from thinwire.golden.codes import packed
from thinwire.golden.codes.packed import Counts, Words
from thinwire.golden.codes.space import MAX_N, Space
from thinwire.golden.encodings.evaluate import evaluate
from thinwire.golden.encodings.plan import Plan
from thinwire.golden.memories.items import Items
from thinwire.golden.memories.scoring import Ranking
from thinwire.golden.thinning.procedures import thin
from thinwire.golden.thinning.requests import Request


def overlaps(queries: Words, items: Words) -> NDArray[np.integer]:
    """`packed.overlaps`, by NumKong's SIMD kernels."""
    few, many = _as_bytes(queries), _as_bytes(items)
    if len(queries) == 1:
        return np.asarray(numkong.cdist(few, many, "dot", dtype="uint1")).astype(np.int64)
    return np.asarray(numkong.dots_packed(many, numkong.dots_pack(few, dtype="uint1"))).T


def _as_bytes(words: Words) -> NDArray[np.uint8]:
    return np.ascontiguousarray(words).view(np.uint8)


class Model:
    """A `Backend` that computes on this processor."""

    def __init__(self, space: Space) -> None:
        self._space = space

    def evaluate(self, plan: Plan, results: Sequence[int], advance: Advance) -> Words:
        vectors = evaluate(plan, results)
        advance(len(results))
        return vectors

    def thin(self, z: Words, context: Words | None, request: Request) -> Words:
        return thin(self._space.schedule, z, context, request)

    def shift(self, z: Words, by: int) -> Words:
        shifted = np.empty(z.shape, packed.WORD)
        for rows in packed.batches(len(z), 32 * z.shape[1]):
            shifted[rows] = packed.shift(z[rows], self._space.n, by)
        return shifted

    def overlap(self, x: Words, y: Words) -> Counts:
        counts = np.empty(len(x), np.int64)
        for rows in packed.batches(len(x), 8 * x.shape[1]):
            pair = _as_bytes(x[rows]), _as_bytes(y[rows])
            counts[rows] = np.asarray(numkong.dot(*pair, dtype="uint1"))  # type: ignore[arg-type]
        return counts

    def search(self, items: Items, queries: Words, k: int, advance: Advance) -> Ranking:
        ranking = items.search(queries, k, overlaps)
        advance(len(queries))
        return ranking

    def stats(self) -> Stats:
        return Stats()

    def info(self) -> dict[str, Any]:
        return {"build": "golden", "max_n": MAX_N}

    def close(self) -> None:
        pass
