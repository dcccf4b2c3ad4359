"""A small design, and a helper, for the tests of the simulator."""

from amaranth import Module
from amaranth.lib import fifo, stream, wiring
from amaranth.lib.wiring import In, Out


class Echo(wiring.Component):
    """Returns each byte plus one, through a queue whose depth is not a power of two."""

    i: In(stream.Signature(8))
    o: Out(stream.Signature(8))

    def elaborate(self, platform):
        m = Module()
        m.submodules.queue = queue = fifo.SyncFIFOBuffered(width=8, depth=6)
        wiring.connect(m, wiring.flipped(self.i), queue.w_stream)
        wiring.connect(m, queue.r_stream, wiring.flipped(self.o))
        m.d.comb += self.o.payload.eq(queue.r_data + 1)
        return m


def collect(pipe, count):
    data = b""
    while len(data) < count and (more := pipe.read(0.01)):
        data += more
    return data
