import random

import pytest
from amaranth.sim import Simulator

from thinwire.golden.thinning.choice import FRACTION, exact_k
from thinwire.hdl.engine.chooser import LATENCY, Chooser


@pytest.mark.parametrize("bits", [8, 14, 18])
def test_the_chip_chooses_the_models_k(bits):
    chooser, rng = Chooser(bits=bits), random.Random(bits)

    def up_to(most):
        return rng.choice(
            [most, 1, rng.randint(1, most), round(most ** rng.random()), round(most ** rng.random())]
        )

    async def bench(ctx):
        for _ in range(250):
            n = max(8, up_to(2**bits - 1))
            ones, context, additive = up_to(n), up_to(n + 1) - 1, rng.random() < 0.5
            case = {"n": n, "ones": ones, "context": context, "target": up_to(ones), "additive": additive}
            for name, value in case.items():
                ctx.set(getattr(chooser, name), value)
            ctx.set(chooser.start, 1)
            await ctx.tick()
            ctx.set(chooser.start, 0)
            await ctx.tick().repeat(LATENCY - 1)
            k = exact_k(**case) >> FRACTION
            assert ctx.get(chooser.done)
            assert ctx.get(chooser.k) == (k if k < 2 ** (bits - 1) else 2**bits - 1), case

    simulator = Simulator(chooser)
    simulator.add_clock(1e-8)
    simulator.add_testbench(bench)
    simulator.run()
