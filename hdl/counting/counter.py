"""The ones of a vector, counted a word a clock."""

from typing import Any

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.errors import InputError
from thinwire.hdl.counting.compress import addend, compress, count_levels
from thinwire.hdl.counting.delay import delayed


class BitCounter(wiring.Component):
    """Counts the ones in vectors that arrive back to back, in words of `width` bits.

    A word counts when `valid` is high, and `last` marks a vector's final valid word. `latency` clocks
    after that word, `done` is high for one clock and `count` is the vector's ones, modulo `2**bits`.
    `count` then holds at least until the next valid word has come through.

    `depth` is the number of compressor levels between registers: 1 for the fastest clock, more for a
    shorter latency and fewer flip-flops. There is no handshake: stall it with an `EnableInserter`.
    """

    def __init__(self, *, width: int, bits: int, depth: int = 2) -> None:
        for name, value in {"width": width, "bits": bits, "depth": depth}.items():
            if value < 1:
                raise InputError(f"{name} must be at least 1, not {value}")
        self._depth = depth
        self.latency = count_levels(width, height=2) // depth + (3 if depth == 1 else 2)
        super().__init__(
            {"data": In(width), "valid": In(1), "last": In(1), "count": Out(bits), "done": Out(1)}
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        heap = compress(m, self.data, height=2, depth=self._depth)
        ones = Signal(range(len(self.data) + 1), reset_less=True)
        m.d.sync += ones.eq(addend(heap, 0) + addend(heap, 1))

        lag = count_levels(len(self.data), height=2) // self._depth + 1
        valid, last = delayed(m, self.valid, lag), delayed(m, self.last, lag, reset_less=True)
        (self._subtract_totals if self._depth == 1 else self._restart)(m, ones, valid, last)
        return m

    def _restart(self, m: Module, ones: Value, valid: Value, last: Value) -> None:
        first = Signal(init=1)
        with m.If(valid):
            m.d.sync += [self.count.eq(Mux(first, ones, self.count + ones)), first.eq(last)]
        m.d.sync += self.done.eq(valid & last)

    def _subtract_totals(self, m: Module, ones: Value, valid: Value, last: Value) -> None:
        """A total that never restarts has no multiplexer after its carry chain, which would set the clock."""
        total, before = Signal.like(self.count), Signal.like(self.count)
        ended = delayed(m, valid & last)
        with m.If(valid):
            m.d.sync += total.eq(total + ones)
        with m.If(ended):
            m.d.sync += [self.count.eq(total - before), before.eq(total)]
        m.d.sync += self.done.eq(ended)
