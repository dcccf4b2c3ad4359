"""Two cores inside an Amaranth design, which counts the ones that thinning leaves."""

from typing import Any

from amaranth import Module
from amaranth.lib import wiring
from amaranth.sim import Simulator

import thinwire as tw
from thinwire.hdl import Popcount, Thinner

N, WIDTH = 1000, 64


class Survivors(wiring.Component):
    def __init__(self) -> None:
        self.thinner = Thinner(n=N, width=WIDTH, label=1, k=34)
        self.popcount = Popcount(n=N, width=WIDTH)
        super().__init__(
            {"i": self.thinner.signature.members["i"], "o": self.popcount.signature.members["o"]}
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.thinner = thinner = self.thinner
        m.submodules.popcount = popcount = self.popcount
        wiring.connect(m, wiring.flipped(self.i), thinner.i)
        wiring.connect(m, popcount.o, wiring.flipped(self.o))
        m.d.comb += [
            popcount.i.payload.data.eq(thinner.o.payload.data),
            popcount.i.payload.last.eq(thinner.o.payload.last),
            popcount.i.valid.eq(thinner.o.valid),
            thinner.o.ready.eq(popcount.i.ready),
        ]
        return m


design = Survivors()
dev = tw.connect("golden", tw.Space(n=N, m=10))
a, b = dev.atoms(["a", "b"])


async def bench(ctx: Any) -> None:
    bits = int.from_bytes((a | b).words.tobytes(), "little")
    ctx.set(design.i.valid, 1)
    for start in range(0, N, WIDTH):
        ctx.set(design.i.payload, {"data": bits >> start & 2**WIDTH - 1, "last": start + WIDTH >= N})
        await ctx.tick().until(design.i.ready)
    ctx.set(design.i.valid, 0)
    (ones,) = await ctx.tick().sample(design.o.payload.data).until(design.o.valid)
    assert ones == dev.thin(a | b, label=1, k=34).ones
    print(f"{ones} of {(a | b).ones} ones are left, as in the golden model")


simulator = Simulator(design)
simulator.add_clock(1e-8)
simulator.add_testbench(bench)
simulator.run()
