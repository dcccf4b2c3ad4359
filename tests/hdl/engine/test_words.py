import pytest

from tests.hdl.cores.streams import simulate
from thinwire.hdl.engine.geometry import Geometry
from thinwire.hdl.engine.slots import SlotEngine, Task


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("far", [False, True])
def test_a_vector_written_by_words_is_counted(workers, far):
    geometry = Geometry(max_n=64, width=16, words=64, levels=1, workers=workers, far=far)
    engine = SlotEngine(geometry, word_port=True)
    port = engine.words

    async def bench(ctx):
        ctx.set(engine.settings.n, 64)
        await ctx.tick().repeat(4)
        for task in Task.ARRANGE, Task.SELECT:
            ctx.set(engine.command.payload, {"task": task})
            ctx.set(engine.command.valid, 1)
            await ctx.tick().until(engine.command.ready)
        ctx.set(engine.command.valid, 0)
        ctx.set(port.w_data, 0x7FFF)
        ctx.set(port.write, 1)
        await ctx.tick().repeat(3)
        ctx.set(port.last, 1)
        await ctx.tick()
        ctx.set(port.write, 0)
        await ctx.tick().until(port.counted)
        return ctx.get(engine.current.ones)

    assert simulate(engine, bench) == 60
