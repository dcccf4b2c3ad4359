"""Cases of search."""

from collections.abc import Iterator

import numpy as np

from thinwire.golden.codes import packed
from thinwire.golden.memories.items import Items
from thinwire.golden.memories.scoring import WEIGHT_BITS
from thinwire.verify.cases.ground import Bits, Call, Case, Ground

MANY_HITS = 20


def _search(g: Ground, what: str, items: Bits, queries: Bits, k: int, weights: object = None) -> Call:
    a, b = np.broadcast_to(np.asarray(0 if weights is None else weights, np.int64), (2, len(items)))
    memory = Items(g.n, packed.pack(items), None if weights is None else (a, b))
    k = min(k, len(items))
    return Call(
        f"the best {k} of {len(items)} items, {what}", lambda dev: dev.rank(memory, dev.vectors(queries), k)
    )


def _vectors(g: Ground, count: int, most: int) -> Bits:
    return np.stack([g.vector(g.spread(most)) for _ in range(count)])


def ranking(g: Ground) -> Iterator[Case]:
    if not g.pool.items:
        return
    lane, most, heaviest = g.pool.limits.lane, min(g.n, 400), (1 << WEIGHT_BITS) - 1
    extremes = np.stack([~g.at([]), g.at([]), g.busy(), g.at([0, g.n - 1])])
    weights = [[heaviest, 0, heaviest, 1], [0, heaviest, heaviest - 1, 1]]
    every = [_search(g, "empty and full, at the extreme weights", extremes, extremes[:3], 4, weights)]
    for count in 1, 2, lane - 1, lane, lane + 1, 2 * lane + 3:
        items = _vectors(g, count, most)
        queries = np.stack([items[-1], g.vector(most // 2)])
        drawn = g.rng.integers(0, heaviest + 1, (2, count)) >> g.rng.integers(0, WEIGHT_BITS, (2, 1))
        # Ranks that differ only in their lowest bits, or not at all.
        close = g.rng.integers(0, 3, (2, count)) + np.array([[g.between(0, heaviest - 2)], [0]])
        twins = items[g.rng.integers(0, min(count, 3), count)]
        every += [
            _search(g, "by similarity", items, queries, g.between(1, 5)),
            _search(g, "by random weights", items, queries, MANY_HITS, drawn),
            _search(g, "by close weights", twins, twins[:1], MANY_HITS, close),
            _search(g, "with ties", twins, queries, MANY_HITS),
        ]
    yield from every[:1] if g.n == g.pool.limits.max_n else []
    yield from g.some(every, 4)


def capacity(g: Ground) -> Iterator[Case]:
    """A memory that is full, with its best items at both ends, and one that takes a second page."""
    room, largest = g.pool.items, g.pool.limits.max_n
    if not room or not (g.thorough or g.n in (largest, min(largest, 10_000))) or g.quick:
        return
    count = room + 3 * g.thorough
    items = np.zeros((count, g.n), np.bool_)
    places = g.rng.choice(g.n, min(g.n, 64), replace=False)
    items[np.arange(count)[:, None], g.rng.choice(places, (count, 3))] = True
    items[[0, room - 1], -1] = True
    queries = np.stack([items[0] | items[room - 1] | items[-1], g.at(places)])
    yield _search(g, "which fill the memory", items, queries, 2 * MANY_HITS)
