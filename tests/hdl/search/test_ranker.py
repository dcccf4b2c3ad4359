import random

import pytest

from tests.hdl.search.drive import send, simulate
from tests.hdl.search.rule import LARGEST, random_items, random_vector, ranking
from thinwire.hdl.search.ranker import Ranker


async def search(ctx, dut, rng, n, items, query, count, k):
    """Plays the item memory for one search. Returns the hits and the groups that were swept."""
    columns, hits, groups = len(dut.row), [], []
    await send(ctx, dut.start, {"items": count, "ones": query.bit_count(), "k": k})
    for _ in range(20_000):
        ctx.set(dut.sweep.ready, rng.random() < 0.7)
        ctx.set(dut.hits.ready, rng.random() < 0.7)
        _, _, sweep, group, given, hit = await ctx.tick().sample(
            dut.sweep.valid & dut.sweep.ready,
            dut.sweep.payload.group,
            dut.hits.valid & dut.hits.ready,
            dut.hits.payload,
        )
        if given:
            hits.append((hit.position, hit.rank))
            if hit.last:
                return hits, groups
        if sweep:
            groups.append(group)
            shelf = items[group * columns :][:columns]
            for place in range(n):
                ctx.set(dut.row, sum((item[0] >> place & 1) << c for c, item in enumerate(shelf)))
                ctx.set(dut.row_valid, query >> place & 1)
                await ctx.tick()
            ctx.set(dut.row_valid, 0)
            ctx.set(dut.row_done, 1)
            await ctx.tick()
            ctx.set(dut.row_done, 0)
    raise AssertionError("the search did not end")


@pytest.mark.parametrize("serial", [False, True])
@pytest.mark.parametrize(
    ("n", "columns", "capacity", "depth"), [(15, 4, 11, 1), (16, 8, 16, 3), (7, 16, 9, 8), (1, 1, 1, 1)]
)
def test_gives_the_best_k_in_order(n, columns, capacity, depth, serial):
    rng = random.Random(n)
    dut = Ranker(max_n=n, columns=columns, items=capacity, depth=depth, serial=serial)
    full = 2**n - 1

    async def bench(ctx):
        for trial in range(6):
            items = random_items(rng, n, capacity)
            count = rng.randint(1, capacity)
            query, k = random_vector(rng, n), rng.randint(1, count)
            if trial == 0:
                items[0], items[-1] = (0, 0, LARGEST), (full, LARGEST, 0)
                query, count, k = full, capacity, capacity
            for position, (_, a, b) in enumerate(items):
                await send(ctx, dut.weights, {"position": position, "a": a, "b": b})
            hits, groups = await search(ctx, dut, rng, n, items, query, count, k)
            assert hits == ranking(query, items[:count])[:k]
            assert groups == list(range(-(-count // columns))) * -(-k // depth)

    simulate(dut, bench)
