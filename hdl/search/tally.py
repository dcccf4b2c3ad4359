"""A counter for each column of a transposed item memory."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from thinwire.hdl.counting.compress import addend, compress, count_levels
from thinwire.hdl.counting.delay import delayed, unload

DEPTH = 2  # compressor levels between registers


class Tally(wiring.Component):
    """Adds up rows of `columns` bits, column by column, `banks` rows a clock.

    While `valid` is high, as it is unless driven, all of `rows` is counted: a bank with nothing to add must
    give zeros. The counters hold a row `latency` clocks later. `count` is the first column's, and `shift`
    moves every column down by one. `clear` zeroes the counters, and drops a row that reaches them on that
    clock; they need it after a reset.

    If `buffered`, `clear` also copies the counters to a second rank of registers, and it is these that
    `count` and `shift` work on: one query is then read out while the next is counted.
    """

    def __init__(self, *, columns: int, bits: int, banks: int = 1, buffered: bool = False) -> None:
        self._columns, self._buffered = columns, buffered
        self.latency = count_levels(banks, height=1) // DEPTH + 1
        super().__init__(
            {
                "rows": In(banks * columns),
                "valid": In(1, init=1),
                "clear": In(1),
                "shift": In(1),
                "count": Out(bits),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        bits = len(self.count)
        heap = compress(m, self.rows, lanes=self._columns, height=1, depth=DEPTH)
        valid = delayed(m, self.valid, self.latency - 1, init=1, reset_less=True)
        counters = [Signal(bits, name=f"column{c}", reset_less=True) for c in range(self._columns)]
        gains = [addend(heap, lanes=self._columns, lane=c) for c in range(self._columns)]

        if self._buffered:
            with m.If(valid):
                m.d.sync += [
                    counter.eq(counter + gain) for counter, gain in zip(counters, gains, strict=True)
                ]
            m.d.comb += self.count.eq(unload(m, counters, load=self.clear, shift=self.shift))
        else:
            with m.If(valid | self.shift):
                for counter, gain, after in zip(counters, gains, [*counters[1:], 0], strict=True):
                    # The sum is unused during a shift. With `shift` as an operand, adder and multiplexer
                    # have four inputs between them, and a bit takes one iCE40 cell instead of two.
                    padded = Cat(gain, self.shift.replicate(max(0, bits - len(gain))))
                    m.d.sync += counter.eq(Mux(self.shift, after, counter + padded))
            m.d.comb += self.count.eq(counters[0])
        with m.If(self.clear):
            m.d.sync += [counter.eq(0) for counter in counters]
        return m
