import random
from itertools import pairwise

import pytest
from amaranth import ResetInserter, Signal

from tests.hdl.cores.streams import exchange, pump, simulate
from thinwire.hdl import Engine
from thinwire.hdl.cores import engine
from thinwire.hdl.cores.catalogue import choose
from thinwire.hdl.cores.parts.schedule import JOB
from thinwire.hdl.cores.traffic import Traffic


def job(**fields):
    return JOB.const({"n": 200, "label": 1} | fields).as_bits()


@pytest.mark.parametrize(
    ("shape", "stall"), [({"n": 300, "width": 16, "levels": 2}, 0.8), ({"n": 9000, "width": 256}, 0.2)]
)
def test_random_jobs_give_the_golden_bits(shape, stall):
    choice = choose("engine", **shape)
    traffic = choice.traffic(packets=10)
    seen = exchange(choice.build(), traffic.given, len(traffic.expected), pause=0.2, stall=stall)
    assert seen.words == traffic.expected


def test_a_far_memory_gives_the_golden_bits(monkeypatch):
    monkeypatch.setattr(engine, "FAR_BITS", 0)
    choice = choose("engine", n=300, width=16, levels=2)
    traffic = choice.traffic(packets=10)
    seen = exchange(choice.build(), traffic.given, len(traffic.expected), pause=0.2, stall=0.5)
    assert seen.words == traffic.expected


def test_a_senseless_job_passes_unchanged_and_flagged():
    traffic = Traffic(32, random.Random(0))
    bad = [{"n": 201, "k": 1}, {"n": 7, "k": 1}, {"label": 0, "k": 1}, {"k": 74}, {}, {"ones": 201}]
    for fields in bad:
        traffic.send(200, z := traffic.vector(200, 0.2), user=job(**fields))
        traffic.expect(200, z, fault=True)
    traffic.send(200, 1 | 1 << 12, user=job(k=73))
    traffic.expect(200, 1 << 12, fault=False)
    assert exchange(Engine(n=200, width=32), traffic.given, len(traffic.expected)).words == traffic.expected


def test_a_target_out_of_reach_is_flagged():
    traffic = Traffic(32, random.Random(0))
    traffic.send(200, 2**200 - 1, user=job(ones=5))
    assert exchange(Engine(n=200, width=32), traffic.given, 7).words[-1] >> 32 == 0b11


def test_clocks_do_not_depend_on_k_within_a_pass():
    traffic = Traffic(64, random.Random(0))
    for k in (1, 1, 34, 63):
        traffic.send(2000, 0, user=job(n=2000, k=k))
    ends = exchange(Engine(n=2000, width=64), traffic.given, 4 * 32).given[31::32]
    assert [after - before for before, after in pairwise(ends)] == [106] * 3


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("thinner", {"shifts": [2, 39]}),
        ("thinner", {"n": 90, "shifts": [5]}),
        ("overlap", {}),
        ("engine", {"levels": 1}),
    ],
)
def test_a_reset_of_one_clock_leaves_nothing_behind(name, shape):
    choice, reset = choose(name, **{"n": 40, "width": 8} | shape), Signal()
    core, before, after = choice.build(), choice.traffic(seed=1), choice.traffic(packets=2)

    async def bench(ctx):
        for clocks in (3, 8, 19, 45, 70):
            await pump(ctx, core, before.given, len(before.expected), stall=0.5, clocks=clocks)
            ctx.set(reset, 1)
            await ctx.tick()
            ctx.set(reset, 0)
            assert (
                await pump(ctx, core, after.given, len(after.expected), clocks=900)
            ).words == after.expected

    simulate(ResetInserter(reset)(core), bench)
