"""Thinning with shifts that are fixed when the core is generated."""

from collections.abc import Iterable
from functools import cache, reduce
from operator import or_
from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.checks import one_of, whole
from thinwire.golden.codes.space import Space
from thinwire.golden.errors import InputError
from thinwire.golden.thinning.requests import DEFAULT_MODE, MODES
from thinwire.hdl.cores.parts.dilation import Gates, Term, dilate, find_runs
from thinwire.hdl.cores.parts.stall import Stall
from thinwire.hdl.cores.parts.streams import MAX_WIDTH, Framer, words
from thinwire.hdl.cores.parts.window import TAGS, Extent, Window

MAX_SHIFTS = 1 << 16
WORDS_PER_PAUSE = 10
"""A second window is built if one alone would pause for more than a clock in so many words."""


class Thinner(wiring.Component):
    """Thins vectors of `n` bits, which pass from `i` to `o` in words of `width` bits.

    With `T[i]` the OR of `z[(i + r) % n]` over all `shifts` r, the result is `z & T` if `mode` is "additive",
    and `z & ~T` if it is "subtractive". In place of `shifts`, `k` takes the first `k` shifts of `label`.
    Padding is ignored on input and zero on output.

    Vectors may follow each other every `interval` clocks, which is at most a tenth more than their `words`.
    When nothing pauses, a word of the result is valid `latency` clocks after the same word was taken.

    `last` ends a packet wherever it comes. Missing words count as zeros and surplus words are skipped, so the
    result is always a whole vector, and the next packet is read properly. Such a result has `user` set on its
    last word.

    `depth` is the levels of logic between registers: more of them take fewer flip-flops, and a slower clock.
    """

    def __init__(
        self,
        *,
        n: int,
        width: int,
        shifts: Iterable[int] | None = None,
        label: int | None = None,
        k: int | None = None,
        mode: str = DEFAULT_MODE,
        depth: int = 1,
    ) -> None:
        space = Space(n=n, m=1)
        self.n, self.width = space.n, whole("width", width, 1, MAX_WIDTH)
        self.mode, self._depth = one_of("mode", mode, MODES), whole("depth", depth, 1)
        self.shifts = _chosen_shifts(space, shifts, label, k)
        self._runs = find_runs(self.shifts, self.width)
        self._extent = extent = Extent(self.n, self.width, self.shifts[-1])
        self._twin = (extent.unrolled - extent.words) * WORDS_PER_PAUSE > extent.words
        self.words = extent.words
        self.interval = extent.words if self._twin else extent.unrolled
        self._levels = max(term.level for term in self._terms(Gates(self._depth), {}))
        self.latency = extent.ahead + 3 + self._twin + self._levels // self._depth
        super().__init__({"i": In(words(self.width)), "o": Out(words(self.width, user=1))})

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        used, stall = self._extent.used, Stall(m, self.o, self.width)
        taps, tags = self._slide(m, stall)
        z, *shifted = (term.at(self._levels) for term in self._terms(Gates(self._depth, stall), taps))
        met = reduce(or_, shifted)
        result = stall.register(z & (met if self.mode == "additive" else ~met))
        for _ in range(self._levels // self._depth + 1):
            tags = stall.tag(tags)

        # Zeros are put in last, where the gate that keeps a stalled word has an input to spare.
        late = data.View(TAGS, tags)
        body = stall.mask(stall.spread(late.blank), result[:used])
        padding = stall.mask(stall.spread(late.padded), result[used:], start=used)
        flags = stall.tag(Cat(late.last, late.last & late.faulty))
        stall.finish(Cat(body, padding), valid=late.valid, tags=flags)
        return m

    def _terms(self, gates: Gates, taps: dict[int, Value]) -> list[Term]:
        """The inputs of the last gate: the word, and terms whose OR is that of its shifts."""
        width = self.width
        tap = cache(lambda word: gates.source(lambda: taps[word]))

        def window(start: int, bits: int) -> Term:
            spanned = [tap(word) for word in range(start // width, (start + bits - 1) // width + 1)]
            return gates.joined(spanned, slice(start % width, start % width + bits))

        return [window(0, width), *dilate(gates, window, self._runs, width)]

    def _slide(self, m: Module, stall: Stall) -> tuple[dict[int, Value], Value]:
        """The words that the shifts reach, by distance, and a stage earlier their `TAGS`."""
        width, reach, room, turn = self.width, self._extent.reach, Signal(), Signal()
        framer = Framer(m, self.i, last_word=Const(self.words - 1), room=room, fill=True, enable=stall.moving)
        # Of a blank word, only the bits that earlier words can see need clearing before the gates.
        word = stall.register(self.i.payload.data)
        word = stall.named(Cat(stall.mask(stall.spread(framer.blank), word[:reach]), word[reach:]))
        wanted = {0}.union(*(range(run.offset // width, -(-run.last // width) + 1) for run in self._runs))
        takes = [framer.step & ~turn, framer.step & turn] if self._twin else [framer.step]
        windows = [
            Window(m, stall, self._extent, wanted, word=word, take=take, framer=framer) for take in takes
        ]
        m.d.comb += room.eq(1 if self._twin else ~windows[0].busy)
        if not self._twin:
            return windows[0].taps, windows[0].tags

        # One window repeats a vector's start while the other fills. Their results never coincide.
        with m.If(stall.moving & framer.step & framer.final):
            m.d.sync += turn.eq(~turn)
        even, odd = windows
        from_odd = data.View(TAGS, odd.tags).valid
        chosen = stall.spread(from_odd)
        taps = {w: stall.register(stall.select(chosen, odd.taps[w], even.taps[w])) for w in sorted(wanted)}
        return taps, stall.tag(Mux(from_odd, odd.tags, even.tags))


def _chosen_shifts(space: Space, shifts: Iterable[int] | None, label: int | None, k: int | None) -> list[int]:
    if shifts is None:
        if k is None:
            raise InputError("shifts or k must be given")
        return sorted(space.shifts(1 if label is None else label, whole("k", k, 1, MAX_SHIFTS)))
    for name, value in {"label": label, "k": k}.items():
        if value is not None:
            raise InputError(f"{name} cannot be given as well as shifts")
    if not isinstance(shifts, Iterable):
        raise InputError(f"shifts must be a list of whole numbers, not {shifts!r:.40}")
    distinct = set()
    for shift in shifts:
        distinct.add(whole(f"shifts (for n={space.n:,})", shift, 1, space.n - 1))
        if len(distinct) > MAX_SHIFTS:
            raise InputError(f"shifts must be at most {MAX_SHIFTS:,} in number")
    if not distinct:
        raise InputError("shifts must not be empty")
    return sorted(distinct)
