"""Figure 4 as the paper draws it: an engine with no dilator, which makes one pass for each shift."""

from collections.abc import Sequence
from typing import Any

from amaranth.sim import Simulator

from thinwire.golden.machine.isa import Combine
from thinwire.hdl.engine.geometry import Geometry
from thinwire.hdl.engine.slots import SlotEngine, Task

N, WIDTH = 100_000, 128
WORDS = -(-N // WIDTH)


def build() -> SlotEngine:
    return SlotEngine(Geometry(max_n=N, width=WIDTH, words=4 * WORDS, levels=0), word_port=True)


def cycles(z: int, shifts: Sequence[int]) -> list[int]:
    """The clocks, slot to slot, until each shift has been subtracted from `z`. The result is checked."""
    engine, spent, result = build(), [0], []
    port = engine.words

    async def order(ctx: Any, **command: int) -> int:
        ctx.set(engine.command.payload, command)
        ctx.set(engine.command.valid, 1)
        clocks = 1
        while not (await ctx.tick().sample(engine.command.ready))[-1]:
            clocks += 1
        ctx.set(engine.command.valid, 0)
        return clocks

    async def pulse(ctx: Any, strobe: Any) -> None:
        ctx.set(port.base, ctx.get(engine.current.base))
        ctx.set(strobe, 1)
        await ctx.tick()
        ctx.set(strobe, 0)

    async def bench(ctx: Any) -> None:
        ctx.set(engine.settings.n, N)
        await ctx.tick().repeat(4)
        await order(ctx, task=Task.ARRANGE)
        await order(ctx, task=Task.SELECT)
        await pulse(ctx, port.seek_write)
        for word in range(WORDS):
            ctx.set(port.w_data, z >> word * WIDTH & (1 << WIDTH) - 1)
            await pulse(ctx, port.write)
        await ctx.tick().repeat(16)
        for index, shift in enumerate(shifts):
            step = {"slot": 1, "a": min(index, 1), "b": 0, "offset": shift, "combine": Combine.AND_NOT}
            spent.append(spent[-1] + await order(ctx, task=Task.COMBINE, **step))
        await pulse(ctx, port.seek_read)
        ctx.set(port.read, 1)
        while len(result) < WORDS:
            *_, valid, word = await ctx.tick().sample(port.r_valid, port.r_data)
            result.extend([word] * valid)

    simulator = Simulator(engine)
    simulator.add_clock(1e-8)
    simulator.add_testbench(bench)
    simulator.run()
    expected = z
    for shift in shifts:
        expected &= ~((z << N | z) >> shift)
    if sum(word << index * WIDTH for index, word in enumerate(result)) != expected:
        raise RuntimeError("the baseline's result is wrong")
    return spent[1:]
