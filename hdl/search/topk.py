"""The best few of a sequence of hits."""

from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out


def to_key(position: Value, rank: Value) -> Value:
    """A hit as an unsigned number that is larger for a higher rank, and then for a lower position."""
    return Cat(~position, rank[:-1], ~rank[-1])


def from_key(key: Value, position_bits: int) -> tuple[Value, Value]:
    """The position and rank that `to_key` was given."""
    return ~key[:position_bits], Cat(key[position_bits:-1], ~key[-1]).as_signed()


class TopK(wiring.Component):
    """Keeps the `depth` largest of the distinct keys that it is shown, at one a clock.

    Two clocks after `valid`, `key` has its place in `best`, largest first; `used` has a bit for each place
    that is filled. While `limited` is high, only keys below `limit` are taken. `clear` empties the list,
    a key shown on the clock before included; a key shown with `clear` is the first of the new list.

    If `serial`, it is smaller: `key` must hold for the clock after `valid`, which brings no other key.
    """

    latency = 2

    def __init__(self, *, bits: int, depth: int, serial: bool = False) -> None:
        self._serial = serial
        super().__init__(
            {
                "valid": In(1),
                "key": In(bits),
                "limited": In(1),
                "limit": In(bits),
                "clear": In(1),
                "best": Out(data.ArrayLayout(bits, depth)),
                "used": Out(depth),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        best = [Signal.like(self.key, name=f"best{j}", reset_less=True) for j in range(len(self.used))]
        m.d.comb += self.best.eq(Cat(best))

        # One clock compares a key with every place. The next inserts it, as `held`, where it `wins`.
        wins = Signal.like(self.used)
        held = self.key if self._serial else Signal.like(self.key, reset_less=True)
        m.d.sync += wins.eq(0)
        with m.If(self.valid):
            beaten = Cat(~self._below(key) for key in best) | ~self.used
            if not self._serial:
                m.d.sync += held.eq(self.key)
                # `held` is going in during this clock, so the results move along with the places.
                moving = wins << 1
                beats_held = (~self._below(held)).replicate(len(best))
                beaten = beaten & ~wins | beaten << 1 & moving | beats_held & wins & ~moving
            with m.If(Mux(self.limited, self._below(self.limit), 1)):
                m.d.sync += wins.eq(Mux(self.clear, -1, beaten))

        with m.If(wins[-1]):
            m.d.sync += self.used.eq(Cat(Const(1, 1), self.used))
        for j, key in enumerate(best):
            with m.If(wins[j]):
                m.d.sync += key.eq(Mux(wins[j - 1], best[j - 1], held) if j else held)
        with m.If(self.clear):
            m.d.sync += self.used.eq(0)
        return m

    def _below(self, other: Value) -> Value:
        """`key < other`, as a bare carry chain, so that all comparisons share one inverse of `key`."""
        return (other + ~self.key)[-1]
