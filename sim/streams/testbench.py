"""The drivers in Amaranth's own simulator."""

from collections.abc import Iterable
from typing import Any

from amaranth import Value

from thinwire.hdl.export.axi import field_widths
from thinwire.sim.streams.drivers import Scoreboard, Sink, Source, Watchdog


async def exchange(
    ctx: Any,
    core: Any,
    given: Iterable[int],
    expected: Iterable[int],
    *,
    stall: float = 0.3,
    seed: int = 0,
    patience: int = 10_000,
) -> None:
    """In a testbench, send `given` to the stream `core.i`, and require exactly `expected` of `core.o`.

    Both ends pause at random. A `StreamMismatch` names the first wrong bit, the rule that was broken, or the
    words still due after `patience` clocks in which none has moved.
    """
    payload_in, payload_out = Value.cast(core.i.payload), Value.cast(core.o.payload)
    source = Source(given, len(payload_in), stall=stall, seed=seed)
    sink = Sink(Scoreboard(expected, field_widths(core.o)), stall=stall, seed=seed)
    watchdog, moved = Watchdog(source, sink, patience=patience), True
    while not watchdog.finished(moved):
        valid, word = source.drive()
        ctx.set(core.i.valid, valid)
        ctx.set(payload_in, word)
        ctx.set(core.o.ready, sink.drive())
        *_, ready, offered, payload = await ctx.tick().sample(core.i.ready, core.o.valid, payload_out)
        moved = source.observe(ready) | sink.observe(offered, payload)
