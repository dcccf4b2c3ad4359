# amaranth: UnusedElaboratable=no
import random

import pytest
from amaranth.sim import Simulator

from thinwire.golden.errors import InputError
from thinwire.hdl.counting.counter import BitCounter


@pytest.mark.parametrize(
    ("width", "depth"), [(1, 1), (2, 1), (3, 2), (7, 1), (16, 3), (31, 2), (64, 9), (100, 2), (1024, 1)]
)
def test_counts_each_vector_after_its_latency(width, depth):
    rng = random.Random(width)
    dut = BitCounter(width=width, bits=(8 * width).bit_length(), depth=depth)
    expected, seen = [], []

    async def bench(ctx):
        ones = 0
        for clock in range(150 + dut.latency):
            word = rng.choice([0, 2**width - 1, rng.getrandbits(width), rng.getrandbits(width)])
            valid, last = clock < 150 and rng.random() < 0.8, rng.random() < 0.4
            ctx.set(dut.data, word)
            ctx.set(dut.valid, valid)
            ctx.set(dut.last, last)
            ones += word.bit_count() * valid
            if valid and last:
                expected.append((clock + dut.latency, ones % 2 ** len(dut.count)))
                ones = 0
            if ctx.get(dut.done):
                seen.append((clock, ctx.get(dut.count)))
            await ctx.tick()

    sim = Simulator(dut)
    sim.add_clock(1e-6)
    sim.add_testbench(bench)
    sim.run()
    assert seen == expected != []


@pytest.mark.parametrize("name", ["width", "bits", "depth"])
def test_refuses_a_senseless_parameter_by_name(name):
    with pytest.raises(InputError, match=name):
        BitCounter(**{"width": 8, "bits": 8, "depth": 1, name: 0})
