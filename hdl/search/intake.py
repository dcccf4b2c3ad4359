"""The search core's input: packets of any length in, whole vectors out."""

from typing import Any

from amaranth import Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out


class Intake(wiring.Component):
    """Makes each packet exactly one vector of `n` bits, with zero padding and the `user` of its first word.

    A short packet is filled up with zeros, and a long one loses its surplus. Either sets `fault` on the
    vector's final word. The latency is one clock.
    """

    def __init__(self, *, n: int, width: int, user: data.Layout) -> None:
        self._n = n
        fields = {"data": width, "last": 1, "user": user}
        super().__init__(
            {
                "i": In(stream.Signature(data.StructLayout(fields))),
                "o": Out(stream.Signature(data.StructLayout({**fields, "fault": 1}))),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        i, o = self.i, self.o
        width = len(i.payload.data)
        words = -(-self._n // width)
        word = Signal(range(words))
        first, final = Signal(init=1), Signal(init=words == 1)
        filling, skipping = Signal(), Signal()
        bits = Signal(width, reset_less=True)
        user = Signal(i.payload.user.shape(), reset_less=True)
        m.d.comb += [o.payload.data.eq(bits), o.payload.user.eq(user)]

        with m.If(o.ready | ~o.valid):
            m.d.comb += i.ready.eq(~filling)
            m.d.sync += [
                o.valid.eq(0),
                bits.eq(Mux(final, i.payload.data[: self._n - (words - 1) * width], i.payload.data)),
                o.payload.last.eq(final),
                o.payload.fault.eq(filling | ~i.payload.last),
            ]
            with m.If(filling):
                m.d.sync += bits.eq(0)
            with m.If(first):
                m.d.sync += user.eq(i.payload.user)
            with m.If(skipping):
                m.d.sync += skipping.eq(~(i.valid & i.payload.last))
            with m.Elif(i.valid | filling):
                ended = filling | i.payload.last
                m.d.sync += [
                    o.valid.eq(1),
                    word.eq(Mux(final, 0, word + 1)),
                    first.eq(final),
                    final.eq(word == words - 2 if words > 1 else 1),
                    filling.eq(ended & ~final),
                    skipping.eq(final & ~ended),
                ]
        return m
