"""Small queues: for words that cannot be stalled, and to cut a long path."""

from typing import Any

from amaranth import Module, Signal
from amaranth.hdl import ShapeLike
from amaranth.lib import fifo, stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.hdl.memory import ram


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
        head, tail, following = (Signal.like(self.level, name=name) for name in ("head", "tail", "following"))
        write, word = ram(m, "ram", shape=self._shape, depth=self._depth, address=following)
        m.d.comb += [
            write.addr.eq(tail),
            write.data.eq(self.i.payload),
            write.en.eq(self.i.valid),
            following.eq(head + (self.o.valid & self.o.ready)),
            self.o.payload.eq(word),
            self.level.eq(tail - head),
        ]
        m.d.sync += [tail.eq(tail + self.i.valid), head.eq(following), self.o.valid.eq(following != tail)]
        return m


def buffered(m: Module, source: Any, wanted: bool) -> Any:
    """The same stream. If that is `wanted`, no path runs between its producer's logic and its consumer's."""
    if not wanted:
        return source
    queue = fifo.SyncFIFOBuffered(width=len(source.payload.as_value()), depth=4)
    m.submodules += queue
    wiring.connect(m, source, queue.w_stream)
    return queue.r_stream
