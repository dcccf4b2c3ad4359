"""The records that instructions answer with."""

from collections.abc import Mapping, Sequence
from typing import Any

from amaranth import Cat, Const, Module, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.machine.isa import Layout
from thinwire.hdl.link import Packet


def record(layout: Layout, values: Mapping[str, Value | int]) -> Value:
    """The fields in their places, each extended or cut to its width."""
    return Cat((Value.cast(values[name]) | Const(0, width))[:width] for name, width in layout.widths.items())


class Records(wiring.Component):
    """Sends record number `choice` of `records`, a byte at a time, for as long as `send` is high.

    The record must hold still until its `last` byte has been taken.
    """

    def __init__(self, records: Sequence[Value]) -> None:
        self._records = records
        super().__init__(
            {"send": In(1), "choice": In(range(len(records))), "o": Out(stream.Signature(Packet))}
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        byte = Signal(range(max(len(bits) for bits in self._records) // 8))
        with m.If(self.o.valid):
            with m.If(self.o.ready):
                m.d.sync += [self.o.valid.eq(0), byte.eq(byte + 1)]
        with m.Elif(self.send):
            m.d.sync += self.o.valid.eq(1)
            with m.Switch(self.choice):
                for choice, bits in enumerate(self._records):
                    with m.Case(choice):
                        size = len(bits) // 8
                        m.d.sync += self.o.payload.data.eq(
                            bits.word_select(byte[: (size - 1).bit_length()], 8)
                        )
                        m.d.sync += self.o.payload.last.eq(byte == size - 1)
        with m.If(self.o.valid & self.o.ready & self.o.payload.last):
            m.d.sync += byte.eq(0)
        return m
