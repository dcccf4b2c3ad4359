"""A window that slides round a vector's ring: each word, with the bits that follow it."""

from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, memory

from thinwire.hdl.cores.parts.stall import Stall
from thinwire.hdl.cores.parts.streams import Framer
from thinwire.hdl.memory import ram

TAGS = data.StructLayout({"valid": 1, "last": 1, "faulty": 1, "blank": 1, "padded": 1})
"""`faulty` holds for a vector's last word. A `blank` word stands for zeros, but has not been cleared in full.
A `padded` one is last or blank."""

_SHORTEST_RAM = 4


class Extent(NamedTuple):
    """Vectors of `n` bits in words of `width`, each unrolled to `reach` bits past its end."""

    n: int
    width: int
    reach: int

    @property
    def words(self) -> int:
        return -(-self.n // self.width)

    @property
    def unrolled(self) -> int:
        """The words of a vector with its first `reach` bits repeated after it."""
        return -(-(self.n + self.reach) // self.width)

    @property
    def ahead(self) -> int:
        """The words that must follow a word before its window is whole."""
        return -(-self.reach // self.width)

    @property
    def used(self) -> int:
        """The bits of the last word that are not padding."""
        return self.n - (self.words - 1) * self.width


class Window:
    """Unrolls each vector, and passes it along a delay line.

    `take` and the `framer` belong to the stage before `word`. After a vector, the window is `busy` while it
    repeats the vector's start. `taps[w]` is the word `w` words after the present one, for each `w` that is
    `wanted`. The taps come a stage after `word`, and their `tags` a stage before them.
    """

    def __init__(
        self,
        m: Module,
        stall: Stall,
        extent: Extent,
        wanted: Collection[int],
        *,
        word: Value,
        take: Value,
        framer: Framer,
    ) -> None:
        self._m, self._stall, self._extent = m, stall, extent
        self.busy, self._step = Signal(), Signal()
        self._ending = Signal(init=extent.words == 1)  # at the last word, or busy
        self.tags = stall.tag(self._count(take, framer).as_value())
        stepped = stall.tag(self._step)
        self._stepping, self._steps = stall.tag(stepped) & stall.moving, stall.spread(stepped)
        self.taps = {extent.ahead: stall.register(self._unrolled(word))}
        for newer, older in pairwise(sorted({0, *wanted, extent.ahead}, reverse=True)):
            self.taps[older] = self._delayed(self.taps[newer], newer - older)

    def _count(self, take: Value, framer: Framer) -> data.View:
        """Follow the steps through a vector and its repeated start. Returns the `TAGS` of each."""
        m, extent, tags = self._m, self._extent, Signal(TAGS)
        self._index = index = Signal(range(extent.unrolled))

        def comes(place: int) -> Value:
            return index == (place - 1) % extent.unrolled

        def at(place: int) -> Signal:
            flag = Signal(init=place == 0, name=f"at{place}")
            with m.If(self._stall.moving & self._step):
                m.d.sync += flag.eq(comes(place))
            return flag

        self._first, self._seam, end = at(0), at(extent.words - 1), at(extent.unrolled - 1)
        filled, primed, owed = at(extent.ahead - 1), Signal(), Signal()
        faulty, blank = Signal(reset_less=True), Signal(reset_less=True)
        m.d.comb += self._step.eq(take | self.busy)
        with m.If(self._stall.moving):
            m.d.sync += owed.eq(self._step & end)
            with m.If(self._step):
                m.d.sync += [index.eq(Mux(end, 0, index + 1)), primed.eq((primed | filled) & ~end)]
                m.d.sync += [self.busy.eq(self._ending & ~end), blank.eq(framer.blank)]
                m.d.sync += self._ending.eq(self._ending & ~end | comes(extent.words - 1))
            with m.If(self._seam):
                m.d.sync += faulty.eq(framer.fault)
        valid, last = self._step & primed, end & primed
        if extent.unrolled < extent.words + extent.ahead:
            # Only padding depends on the last window's newest word, so that may be the next vector's first.
            valid, last = valid | owed, owed
        m.d.comb += [tags.valid.eq(valid), tags.last.eq(last), tags.faulty.eq(faulty)]
        m.d.comb += tags.blank.eq(blank if extent.reach < extent.width else 0)
        m.d.comb += tags.padded.eq(last | tags.blank)
        return tags

    def _unrolled(self, word: Value) -> Value:
        """The vector's words, and then its start again, which begins in the last word's padding."""
        stall, (_, width, reach), used = self._stall, self._extent, self._extent.used
        head, before = self._head(word)
        seam, beyond = min(width - used, reach), min(used, max(reach - (width - used), 0))
        busy = stall.spread(self.busy)
        low = stall.select(busy, before[width - used :][:beyond], word[:beyond])
        ending = stall.spread(self._ending)
        high = stall.select(ending, head[:seam], word[used:][:seam], start=used)
        return stall.named(Cat(low, word[beyond:used], high, word[used + seam :]))

    def _head(self, word: Value) -> tuple[Value, Value]:
        """From the last word on, the vector's first words in turn, and the one before each."""
        m, stall, extent = self._m, self._stall, self._extent
        if extent.ahead == 1:
            head = stall.register(word[: extent.reach], start=extent.used, when=stall.spread(self._first))
            return word if extent.words == 1 else head, head
        attrs = {} if extent.words == 2 else {"no_rw_check": 1}
        cells = memory.Memory(shape=extent.width, depth=extent.ahead, init=[], attrs=attrs)
        m.submodules += cells
        write = cells.write_port()
        read = cells.read_port(transparent_for=[write] if extent.words == 2 else [])
        row = Signal(range(extent.ahead))
        with m.If(stall.moving & self._step):
            m.d.sync += row.eq(Mux(self._ending & (row != extent.ahead - 1), row + 1, 0))
            with m.If(self._index == extent.unrolled - 1):
                m.d.sync += row.eq(0)
        m.d.comb += [
            write.addr.eq(stall.tag(self._index)),
            write.data.eq(word),
            write.en.eq(stall.tag(self._step & (self._index < extent.ahead)) & stall.moving),
            read.addr.eq(row),
            read.en.eq(stall.moving),
        ]
        return read.data, stall.register(read.data, when=stall.spread(self._step))

    def _delayed(self, word: Value, steps: int) -> Value:
        m = self._m
        if steps < _SHORTEST_RAM:
            for _ in range(steps):
                word = self._stall.register(word, when=self._steps)
            return word
        newest, oldest = Signal(range(steps)), Signal(range(steps), init=1)
        write, delayed = ram(m, None, shape=len(word), depth=steps, address=oldest, enable=self._stepping)
        with m.If(self._stepping):
            m.d.sync += [newest.eq(oldest), oldest.eq(Mux(oldest == steps - 1, 0, oldest + 1))]
        m.d.comb += [write.addr.eq(newest), write.data.eq(word), write.en.eq(self._stepping)]
        return delayed
