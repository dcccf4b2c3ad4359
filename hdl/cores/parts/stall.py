"""Stalling a pipeline that is thousands of bits wide, without a signal that reaches all of it."""

from collections.abc import Iterator
from typing import Any

from amaranth import Cat, Module, Mux, Signal, Value

COLUMN = 32


class Stall:
    """The enable of a pipeline of `width` bits that ends in the stream `o`.

    The pipeline stops a clock after `o` does, and the word on `o` is kept meanwhile. So the enable is
    a register, and each `COLUMN` bits have a copy of their own: only the copies hear `o.ready`. Each copy
    depends on itself, which keeps synthesis from merging them. `moving` is the copy for control logic.
    """

    def __init__(self, m: Module, o: Any, width: int) -> None:
        self._m, self._o, self._width = m, o, width
        self._valid = Signal()
        self.moving = self._enable("moving")
        self._columns = [self._enable(f"moving{column}") for column in range(-(-width // COLUMN))]

    def _enable(self, name: str) -> Signal:
        moving = Signal(init=1, name=name)
        self._m.d.sync += moving.eq(self._o.ready | moving & ~self._valid)
        return moving

    def _parts(self, bits: int, start: int) -> Iterator[tuple[slice, int]]:
        """Cut a value whose first bit belongs at place `start` of a word into its columns."""
        low = 0
        while low < bits:
            place = (start + low) % self._width
            high = min(bits, low + min(COLUMN - place % COLUMN, self._width - place))
            yield slice(low, high), place // COLUMN
            low = high

    def tag(self, value: Value) -> Signal:
        """`value` a stage later, cleared by a reset."""
        later = Signal(value.shape())
        with self._m.If(self.moving):
            self._m.d.sync += later.eq(value)
        return later

    def spread(self, flag: Value, *, reset: bool = False) -> list[Signal]:
        """`flag` a stage later, once for each column. With `reset`, a reset clears it."""
        copies = [Signal(reset_less=not reset, name="flag") for _ in self._columns]
        for copy, moving in zip(copies, self._columns, strict=True):
            with self._m.If(moving):
                self._m.d.sync += copy.eq(flag)
        return copies

    def register(self, value: Value, *, start: int = 0, when: list[Signal] | None = None) -> Value:
        """`value` a stage later, or as it last was `when` a spread flag was set."""
        value, parts = self.named(value), []
        for bits, column in self._parts(len(value), start):
            parts.append(Signal(len(value[bits]), reset_less=True, name="stage"))
            with self._m.If(self._columns[column] & (when[column] if when else 1)):
                self._m.d.sync += parts[-1].eq(value[bits])
        return self.named(Cat(parts))

    def select(self, flag: list[Signal], high: Value, low: Value, *, start: int = 0) -> Value:
        """A multiplexer under a spread flag."""
        high, low = self.named(high), self.named(low)
        parts = self._parts(len(low), start)
        return self.named(Cat(Mux(flag[column], high[bits], low[bits]) for bits, column in parts))

    def named(self, value: Value) -> Value:
        """Amaranth builds an expression anew for each use, so one that is cut up needs a signal."""
        if isinstance(value, Signal):
            return value
        wire = Signal(len(value))
        self._m.d.comb += wire.eq(value)
        return wire

    def finish(self, word: Value, *, valid: Value, tags: Value) -> None:
        """Offer the final stage on `o`. `tags` are the rest of its payload."""
        m, o = self._m, self._o
        kept, kept_tags = Signal(len(word), reset_less=True), Signal(len(tags), reset_less=True)
        m.d.sync += Cat(kept, kept_tags).eq(o.payload)
        m.d.comb += [
            self._valid.eq(valid),
            o.valid.eq(valid | ~self.moving),
            o.payload.eq(Cat(self.select(self._columns, word, kept), Mux(self.moving, tags, kept_tags))),
        ]
