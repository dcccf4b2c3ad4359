"""A small queue for words that cannot be stalled."""

from typing import Any

from amaranth import Module, Signal
from amaranth.hdl import ShapeLike
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.hdl.engine.ram import DualPortRam


class Queue(wiring.Component):
    """Holds up to `depth - 1` words, where `depth` is a power of two. `level` is about how many.

    Its writer must keep to that. In return it takes half the logic of Amaranth's `SyncFIFOBuffered`.
    """

    def __init__(self, shape: ShapeLike, *, depth: int) -> None:
        self._shape, self._depth = shape, depth
        streams = {"i": In(stream.Signature(shape, always_ready=True)), "o": Out(stream.Signature(shape))}
        super().__init__({**streams, "level": Out(range(depth))})

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.ram = ram = DualPortRam(shape=self._shape, depth=self._depth)
        head, tail = Signal.like(self.level), Signal.like(self.level)
        m.d.comb += [
            ram.w_addr.eq(tail),
            ram.w_data.eq(self.i.payload),
            ram.write.eq(self.i.valid),
            ram.r_addr.eq(head + (self.o.valid & self.o.ready)),
            self.o.payload.eq(ram.r_data),
            self.level.eq(tail - head),
        ]
        m.d.sync += [tail.eq(tail + self.i.valid), head.eq(ram.r_addr), self.o.valid.eq(ram.r_addr != tail)]
        return m
