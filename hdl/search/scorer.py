"""From an overlap to a rank."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal, signed
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.memories.scoring import WEIGHT_BITS
from thinwire.hdl.counting.delay import delayed

WEIGHTS = data.StructLayout({"a": WEIGHT_BITS, "b": WEIGHT_BITS})


class Scorer(wiring.Component):
    """Computes `rank = overlap * weights.a - ones * weights.b` exactly, for counts of `bits` bits.

    `done` follows `valid` by `latency` clocks, and `rank` holds until the next item has reached it.
    It takes an item every clock, on four multipliers with registers on both sides.

    If `serial`, it uses no multiplier and takes one item at a time: `ones` and `weights` must hold until
    `done`, and `rank` holds until the next `valid`.
    """

    def __init__(self, *, bits: int, serial: bool = False) -> None:
        self._serial = serial
        self.latency = bits + 1 if serial else 4
        super().__init__(
            {
                "valid": In(1),
                "overlap": In(bits),
                "ones": In(bits),
                "weights": In(WEIGHTS),
                "done": Out(1),
                "rank": Out(signed(bits + WEIGHT_BITS + 1)),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        # Ranks are compared by adding one to the inverse of another, and an iCE40 carry chain cannot invert.
        inverse = Signal.like(self.rank, reset_less=True)
        m.d.comb += self.rank.eq(~inverse)
        (self._shift_and_add if self._serial else self._multiply)(m, inverse)
        return m

    def _multiply(self, m: Module, inverse: Signal) -> None:
        half = WEIGHT_BITS // 2
        valid = self.valid

        def stage(*values: Any) -> list[Signal]:
            nonlocal valid
            registers = [Signal(value.shape(), reset_less=True) for value in values]
            with m.If(valid):
                m.d.sync += [register.eq(value) for register, value in zip(registers, values, strict=True)]
            valid = delayed(m, valid)
            return registers

        overlap, ones, a, b = stage(self.overlap, self.ones, self.weights.a, self.weights.b)
        a_low, b_low, a_high, b_high = stage(
            overlap * a[:half], ones * b[:half], overlap * a[half:], ones * b[half:]
        )
        low, high = stage(a_low - b_low, a_high - b_high)
        with m.If(valid):
            m.d.sync += inverse.eq(~(low + (high << half)))
        m.d.sync += self.done.eq(valid)

    def _shift_and_add(self, m: Module, inverse: Signal) -> None:
        bits = len(self.overlap)
        # The overlap leaves the low end, a bit a clock, as the result moves in behind it.
        low, high = inverse[:bits], inverse[bits:].as_signed()
        step, busy = Signal(range(bits + 1)), Signal()
        subtract = delayed(m, self.ones.bit_select(step, 1), reset_less=True)
        m.d.sync += self.done.eq(0)
        with m.If(self.valid):
            m.d.sync += [low.eq(self.overlap), inverse[bits:].eq(-1), step.eq(1), busy.eq(1)]
        with m.Elif(busy):
            less_b = ~Mux(subtract, high + self.weights.b, high)[: WEIGHT_BITS + 2]
            plus_a = Mux(low[0], less_b + self.weights.a, less_b)[: WEIGHT_BITS + 2]
            m.d.sync += [inverse.eq(Cat(low[1:], ~plus_a)), step.eq(step + 1)]
            with m.If(step == bits):
                m.d.sync += [step.eq(0), busy.eq(0), self.done.eq(1)]
