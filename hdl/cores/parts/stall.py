"""Stalling a pipeline that is thousands of bits wide, without a signal that reaches all of it."""

from collections.abc import Iterator
from typing import Any

from amaranth import Cat, Module, Mux, Signal, Value

COLUMN = 64


class Stall:
    """The enable of a pipeline of `width` bits that ends in the stream `o`.

    The pipeline stops a clock after `o` does, and the word on `o` is kept meanwhile. So the enable is
    a register, and each `COLUMN` bits have a copy of their own: `o.ready` has one clock to reach the copies,
    and they have another to reach their columns. `moving` is the copy for control logic.

    No wide register has a reset, nor has any copy. An ECP5 tile has one reset for all its flip-flops, and a
    mixture makes each round of nextpnr's placer several times as slow.
    """

    def __init__(self, m: Module, o: Any, width: int) -> None:
        self._m, self._o, self._width = m, o, width
        self._valid, self._waking = Signal(), Signal(init=1)
        m.d.sync += self._waking.eq(0)
        self.moving = self._enable("moving")
        self._columns = [self._enable(f"moving{column}") for column in range(-(-width // COLUMN))]

    def _enable(self, name: str) -> Signal:
        """Each copy depends on itself, which keeps synthesis from merging them, or sharing their gate."""
        moving = Signal(init=1, reset_less=True, name=name)
        self._m.d.sync += moving.eq(self._o.ready | moving & ~self._valid | self._waking)
        return moving

    def _parts(self, bits: int, start: int, scale: int = 1) -> Iterator[tuple[slice, int]]:
        """Cut a value into its columns. Its bit `i` belongs at place `start + i * scale` of a word."""
        low = 0
        while low < bits:
            place = (start + low * scale) % self._width
            places = min(COLUMN - place % COLUMN, self._width - place)
            high = min(bits, low - (-places // scale))
            yield slice(low, high), place // COLUMN
            low = high

    def tag(self, value: Value) -> Signal:
        """`value` a stage later, cleared by a reset."""
        later = Signal(value.shape())
        with self._m.If(self.moving):
            self._m.d.sync += later.eq(value)
        return later

    def spread(self, flag: Value) -> list[Signal]:
        """`flag` a stage later, once for each column. It should be a register, for the way there is long."""
        copies = [Signal(reset_less=True, name="flag") for _ in self._columns]
        for copy, moving in zip(copies, self._columns, strict=True):
            with self._m.If(moving):
                self._m.d.sync += copy.eq(flag)
        return copies

    def register(
        self, value: Value, scale: int = 1, *, start: int = 0, when: list[Signal] | None = None
    ) -> Value:
        """`value` a stage later, or as it last was `when` a spread flag was set."""
        value, parts = self.named(value), []
        for bits, column in self._parts(len(value), start, scale):
            parts.append(Signal(len(value[bits]), reset_less=True, name="stage"))
            with self._m.If(self._columns[column] & (when[column] if when else 1)):
                self._m.d.sync += parts[-1].eq(value[bits])
        return self.named(Cat(parts))

    def select(self, flag: list[Signal], high: Value, low: Value, *, start: int = 0) -> Value:
        """A multiplexer under a spread flag."""
        high, low = self.named(high), self.named(low)
        parts = self._parts(len(low), start)
        return self.named(Cat(Mux(flag[column], high[bits], low[bits]) for bits, column in parts))

    def mask(self, flag: list[Signal], value: Value, *, start: int = 0) -> Value:
        """`value`, or zeros under a spread flag. A multiplexer would become a register's reset."""
        value = self.named(value)
        parts = [(value[bits], flag[column]) for bits, column in self._parts(len(value), start)]
        return self.named(Cat(part & ~clear.replicate(len(part)) for part, clear in parts))

    def named(self, value: Value, **attrs: int) -> Value:
        """Amaranth builds an expression anew for each use, so one that is cut up needs a signal."""
        if isinstance(value, Signal) and not attrs:
            return value
        wire = Signal(len(value), attrs=attrs)
        self._m.d.comb += wire.eq(value)
        return wire

    def finish(self, word: Value, *, valid: Value, tags: Value) -> None:
        """Offer the final stage on `o`. `tags` are the rest of its payload, and `valid` is a stage early."""
        m, o = self._m, self._o
        kept, kept_tags = Signal(len(word), reset_less=True), Signal(len(tags), reset_less=True)
        m.d.comb += self._valid.eq(self.tag(valid))
        m.d.sync += [
            Cat(kept, kept_tags).eq(o.payload),
            o.valid.eq(o.valid & ~o.ready | Mux(self.moving, valid, self._valid)),
        ]
        offered = self.select(self._columns, word, kept)
        m.d.comb += o.payload.eq(Cat(offered, Mux(self.moving, tags, kept_tags)))
