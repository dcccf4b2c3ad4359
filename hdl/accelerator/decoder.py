"""From a program's bytes to its instructions."""

from typing import Any

from amaranth import Array, Const, Module, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.machine.isa import INSTRUCTIONS, Opcode
from thinwire.hdl.link import Packet

_LONGEST = max(layout.size for layout in INSTRUCTIONS.values())
WORD_BITS = 8 * _LONGEST


def fields(opcode: Opcode, word: Value) -> data.View:
    """`word` as an instruction of this kind."""
    layout = data.StructLayout(INSTRUCTIONS[opcode].widths)
    return data.View(layout, word[: layout.size])


class Decoder(wiring.Component):
    """Gathers an instruction while `fetch` is high, a byte a clock, and holds it in `word` afterwards.

    `fetched` marks the clock of its final byte, and `broken` that of a program that ends before it.
    `ended` stays high from a program's last byte until `next_program`. The bytes that follow an instruction
    can be taken from `data`, or dropped with `skip`.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "i": In(stream.Signature(Packet)),
                "fetch": In(1),
                "skip": In(1),
                "fetched": Out(1),
                "broken": Out(1),
                "word": Out(WORD_BITS),
                "data": Out(stream.Signature(8)),
                "ended": Out(1),
                "next_program": In(1),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        byte, last = self.i.payload.data, self.i.payload.last
        turn = Signal(_LONGEST, init=1)
        left = Signal(range(_LONGEST), reset_less=True)
        sizes = {int(opcode): layout.size for opcode, layout in INSTRUCTIONS.items()}
        more = Array(Const(sizes.get(opcode, 1) - 1, len(left)) for opcode in range(16))
        m.d.comb += [
            self.i.ready.eq((self.fetch | self.skip | self.data.ready) & ~self.ended),
            self.data.valid.eq(self.i.valid & ~self.ended),
            self.data.payload.eq(byte),
        ]
        with m.If(self.i.valid & self.i.ready & last):
            m.d.sync += self.ended.eq(1)
        with m.Elif(self.next_program):
            m.d.sync += self.ended.eq(0)

        with m.If(self.fetch & self.data.valid):
            with m.If(turn[0]):
                m.d.comb += self.fetched.eq(more[byte[:4]] == 0)
                m.d.sync += [self.word.eq(byte), left.eq(more[byte[:4]])]
            with m.Else():
                m.d.comb += self.fetched.eq(left == 1)
                m.d.sync += left.eq(left - 1)
            for place in range(1, _LONGEST):
                with m.If(turn[place]):
                    m.d.sync += self.word.word_select(place, 8).eq(byte)
            m.d.comb += self.broken.eq(last & ~self.fetched)
            m.d.sync += turn.eq(turn << 1)
            with m.If(self.fetched | last):
                m.d.sync += turn.eq(1)
        return m
