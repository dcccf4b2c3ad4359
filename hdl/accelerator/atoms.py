"""The atom generator: `thinwire.golden.codes.atoms`, in gateware."""

from typing import Any

from amaranth import Cat, Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.codes.atoms import XORSHIFT


class Draws(wiring.Component):
    """While `run` is high, the endless draws of `key`, one a clock: as many low bits as `last_bit` has.

    `key` and `last_bit` are read while `run` is low, which also withdraws the draw on offer.
    """

    def __init__(self, *, bits: int) -> None:
        super().__init__(
            {"key": In(64), "last_bit": In(bits), "run": In(1), "o": Out(stream.Signature(bits))}
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        state = Signal(64, reset_less=True)
        mask = Signal.like(self.last_bit, reset_less=True)
        m.d.comb += self.o.payload.eq(state & mask)
        m.d.sync += mask.eq(Cat(self.last_bit[place:].any() for place in range(len(mask))))
        with m.If(~self.run):
            m.d.sync += [state.eq(self.key | 1), self.o.valid.eq(0)]
        with m.Elif(self.o.ready | ~self.o.valid):
            left, right, again = XORSHIFT
            following = state ^ state.shift_left(left)[:64]
            following ^= following.shift_right(right)
            following ^= following.shift_left(again)[:64]
            m.d.sync += [state.eq(following), self.o.valid.eq(1)]
        return m
