"""From a vector's words to the places of its ones."""

from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from thinwire.golden.errors import InputError


class Scanner(wiring.Component):
    """Lists the places of a vector's ones in rising order, one a clock.

    `i` takes words of `width` bits (a power of two), with `last` on a vector's final word. `o` gives each
    place as an `index` of `bits` bits, and then one closing beat, which has `last` set and no index.

    A word takes a clock for each of its ones, an empty word takes one, and so does the closing beat.
    The latency is two clocks. `o` is registered; `i.ready` follows `o.ready` within the clock.
    """

    def __init__(self, *, width: int, bits: int) -> None:
        if width < 2 or width & (width - 1):
            raise InputError(f"width must be a power of two from 2 up, not {width}")
        if bits < ceil_log2(width):
            raise InputError(f"bits must be at least {ceil_log2(width)} for a width of {width}, not {bits}")
        super().__init__(
            {
                "i": In(stream.Signature(data.StructLayout({"data": width, "last": 1}))),
                "o": Out(stream.Signature(data.StructLayout({"index": bits, "last": 1}))),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        i, o = self.i, self.o
        rest = Signal.like(i.payload.data, reset_less=True)  # the ones of this word that are still to go
        word = Signal(len(o.payload.index) - ceil_log2(len(rest)))
        loaded, closing = Signal(), Signal()
        last = Signal(reset_less=True)

        advance, finishing = Signal(), Signal()
        m.d.comb += [
            advance.eq((o.ready | ~o.valid) & ~closing),
            finishing.eq(Mux(loaded, ~_several(rest), 1)),
            i.ready.eq(advance & finishing),
        ]

        with m.If(advance):
            m.d.sync += o.valid.eq(loaded & rest.any())
            with m.If(loaded):
                m.d.sync += [o.payload.index.eq(Cat(_lowest(rest), word)), o.payload.last.eq(0)]
                with m.If(finishing):
                    m.d.sync += [word.eq(word + 1), closing.eq(last)]
            with m.If(finishing):
                m.d.sync += [rest.eq(i.payload.data), last.eq(i.payload.last), loaded.eq(i.valid)]
            with m.Else():
                m.d.sync += rest.eq(rest & (rest - 1))
        with m.Elif(o.ready | ~o.valid):
            m.d.sync += [o.valid.eq(1), o.payload.last.eq(1), closing.eq(0), word.eq(0)]
        return m


def _lowest(bits: Value) -> Value:
    """The place of the lowest one."""
    if len(bits) == 2:
        return ~bits[0]
    low, high = bits[: len(bits) // 2], bits[len(bits) // 2 :]
    return Mux(low.any(), Cat(_lowest(low), Const(0, 1)), Cat(_lowest(high), Const(1, 1)))


def _several(bits: Value) -> Value:
    """Whether two or more bits are set, by folding halves: shallower than a carry chain."""
    several = Const(0, 1)
    while len(bits) > 1:
        low, high = bits[: len(bits) // 2], bits[len(bits) // 2 :]
        several, bits = several | (low & high).any(), low | high
    return several
