"""Vectors to and from the bytes in which they cross the link."""

from typing import Any

from amaranth import Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.machine.isa import END_OF_GAPS, SKIP
from thinwire.hdl.link import Packet


class Unpacker(wiring.Component):
    """Turns gaps, or with `as_bits` plain bits, into the places of the ones. `rewind` goes back to place 0.

    A gap takes a clock, and so does each bit. A place that overflows keeps its top bit set.
    """

    def __init__(self, *, bits: int) -> None:
        streams = {"i": In(stream.Signature(8)), "o": Out(stream.Signature(max(bits, 8) + 1))}
        super().__init__({**streams, "as_bits": In(1), "rewind": In(1)})

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        byte, place = self.i.payload, self.o.payload
        bit, started = Signal(3), Signal()
        with m.If(self.o.ready | ~self.o.valid):
            m.d.comb += self.i.ready.eq(~self.as_bits | bit.all())
            m.d.sync += self.o.valid.eq(
                self.i.valid & Mux(self.as_bits, byte.bit_select(bit, 1), byte < SKIP)
            )
            with m.If(self.i.valid):
                moved = place + Mux(self.as_bits, 0, byte) + (self.as_bits | (byte < SKIP))
                m.d.sync += [place.eq(moved), started.eq(1), bit.eq(bit + self.as_bits)]
                with m.If(started & place[-1]):
                    m.d.sync += place[-1].eq(1)
        with m.If(self.rewind):
            m.d.sync += [place.eq(-1), started.eq(0), bit.eq(0)]
        return m


class GapCoder(wiring.Component):
    """Turns a `Scanner`'s places into gaps, and its closing beat into the byte that ends them."""

    def __init__(self, *, bits: int) -> None:
        places = stream.Signature(data.StructLayout({"index": bits, "last": 1}))
        super().__init__({"i": In(places), "o": Out(stream.Signature(Packet))})

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        index = self.i.payload.index
        before = Signal(len(index), init=-1 % (1 << len(index)))
        gap = Signal.like(index, reset_less=True)
        last = Signal(reset_less=True)
        skipping = (gap[8:].any() | (gap[:8] >= SKIP)) & ~last
        m.d.comb += [
            self.o.payload.data.eq(Mux(last, END_OF_GAPS, Mux(skipping, SKIP, gap))),
            self.o.payload.last.eq(last),
            self.i.ready.eq(~self.o.valid),
        ]
        with m.If(self.o.valid):
            with m.If(self.o.ready):
                m.d.sync += [gap.eq(gap - SKIP), self.o.valid.eq(skipping)]
        with m.Elif(self.i.valid):
            m.d.sync += [gap.eq(index + ~before), last.eq(self.i.payload.last), self.o.valid.eq(1)]
            m.d.sync += before.eq(Mux(self.i.payload.last, -1, index))
        return m


class LaneSplitter(wiring.Component):
    """Turns lanes into their bytes, lowest first."""

    def __init__(self, *, lane: int) -> None:
        lanes = stream.Signature(data.StructLayout({"data": lane, "last": 1}))
        super().__init__({"i": In(lanes), "o": Out(stream.Signature(Packet))})

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        byte = Signal(range(len(self.i.payload.data) // 8))
        m.d.comb += [
            self.o.valid.eq(self.i.valid),
            self.o.payload.data.eq(self.i.payload.data.word_select(byte, 8)),
            self.o.payload.last.eq(self.i.payload.last & byte.all()),
            self.i.ready.eq(self.o.ready & byte.all()),
        ]
        with m.If(self.o.valid & self.o.ready):
            m.d.sync += byte.eq(byte + 1)
        return m
