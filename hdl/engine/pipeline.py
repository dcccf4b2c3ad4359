"""Pipelines whose registers are placed by a parameter."""

from amaranth import Module, Signal, Value
from amaranth.lib import data


class Pipeline:
    """Follows a word through levels of logic, and cuts in a register after every `depth` of them.

    `tags` travel beside the word, and `history[i]` is the tags `i` clocks in. A `depth` of 0 never cuts.
    A `gated` pipeline loads its registers only while `tags.valid`, so that they keep their words.
    """

    def __init__(self, m: Module, tags: data.View, *, depth: int, gated: bool = False) -> None:
        self._m, self._depth, self._gated = m, depth, gated
        self._levels = 0
        self.history = [tags]

    @property
    def tags(self) -> data.View:
        return self.history[-1]

    @property
    def latency(self) -> int:
        return len(self.history) - 1

    def wait(self, clocks: int = 1) -> None:
        """Delay the tags alone, for a word that spends these clocks elsewhere."""
        for _ in range(clocks):
            later = Signal.like(self.tags, name=f"tags{self.latency + 1}")
            self._m.d.sync += later.eq(self.tags)
            self.history.append(later)

    def cut(self, word: Value) -> Signal:
        """Register `word`, whatever has been spent."""
        result = Signal(len(word), name=f"stage{self.latency + 1}", reset_less=True)
        if not self._depth:
            self._m.d.comb += result.eq(word)
            return result
        with self._m.If(self.tags.valid if self._gated else 1):
            self._m.d.sync += result.eq(word)
        self.wait()
        self._levels = 0
        return result

    def logic(self, word: Value, levels: int = 1) -> Signal:
        """Name the output of so many `levels` of logic, registered if it is time."""
        self._levels += levels
        if self._levels >= self._depth:
            return self.cut(word)
        result = Signal(len(word))
        self._m.d.comb += result.eq(word)
        return result

    def through(self, word: Value, register: Signal) -> Signal:
        """Cut at a `register` that the caller loads with `word`."""
        if not self._depth:
            return self.cut(word)
        self.wait()
        self._levels = 0
        return register

    def flush(self, word: Signal) -> Signal:
        """Register `word`, unless it comes straight from a register."""
        return self.cut(word) if self._levels else word


def staged(m: Module, value: Value, depth: int) -> Signal:
    """`value` a clock later in a pipelined design, and at once in one of depth 0."""
    result = Signal(value.shape(), reset_less=True)
    m.d["sync" if depth else "comb"] += result.eq(value)
    return result
