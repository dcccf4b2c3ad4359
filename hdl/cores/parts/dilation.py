"""The OR of fixed shifts of a window, in levels of four-input gates.

Three places that are a stride apart share all but two of a run's shifts. So the gates for the rest are
built once for every three places, and a run of 34 costs one gate a bit before the last.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from heapq import heapify, heappop, heappush
from operator import or_
from typing import Any, NamedTuple

from amaranth import Cat, Const, Value

from thinwire.golden.thinning.schedule import Run

FAN_IN = 4
SHARERS = 3
_STRIDES_TRIED = 16


def find_runs(shifts: Iterable[int], widest: int) -> list[Run]:
    """Cover the shifts with evenly spaced runs, greedily. Strides above `widest` would share no gates."""
    ordered = sorted(shifts)
    left, runs = set(ordered), []
    for index, first in enumerate(ordered):
        if first not in left:
            continue
        best = Run(first)
        for stride in (later - first for later in ordered[index + 1 : index + 1 + _STRIDES_TRIED]):
            length = 1
            while stride <= widest and first + length * stride in left:
                length += 1
            if length > max(best.length, FAN_IN):
                best = Run(first, stride, length)
        runs.append(best)
        left -= set(best.shifts)
    return runs


class Term(NamedTuple):
    """Bits with `level` levels of gates behind them. `at(level)` builds them, for that level or any later."""

    level: int
    at: Callable[[int], Value]

    def wired(self, wiring: Callable[[Value], Value]) -> "Term":
        return Term(self.level, lambda level: wiring(self.at(level)))


class Gates:
    """Levels of gates, with a register of the `stall` after every `depth` of them.

    Nothing is built until a term's bits are asked for, so the levels can be counted without a `stall`.
    A `scale` is how many places of a word each bit of a term serves.
    """

    def __init__(self, depth: int, stall: Any = None) -> None:
        self._depth, self._stall = depth, stall

    def source(self, bits: Callable[[], Value], level: int = 0, scale: int = 1) -> Term:
        """An input of the pipeline, or what the gates of a `level` give."""

        @cache
        def after(clocks: int) -> Value:
            return self._stall.register(after(clocks - 1), scale) if clocks else bits()

        return Term(level, lambda later: after(later // self._depth - max(level - 1, 0) // self._depth))

    def joined(self, inputs: Sequence[Term], part: slice) -> Term:
        """A part of several inputs, laid end to end."""
        return Term(0, cache(lambda level: self._stall.named(Cat(term.at(level) for term in inputs)[part])))

    def any(self, terms: Sequence[Term], *, down_to: int = 1, scale: int = 1) -> list[Term]:
        """So many terms at most with the same OR. The earliest are joined first."""
        heap = [(term.level, order, term) for order, term in enumerate(terms)]
        heapify(heap)
        while (excess := len(heap) - down_to) > 0:
            taken = [heappop(heap) for _ in range((excess - 1) % (FAN_IN - 1) + 2)]
            gate = self._gate([term for *_, term in taken], scale)
            heappush(heap, (gate.level, taken[0][1], gate))
        return [term for *_, term in heap]

    def _gate(self, terms: list[Term], scale: int) -> Term:
        level = max(term.level for term in terms)

        def bits() -> Value:
            # Left to itself, synthesis undoes some of the sharing.
            return self._stall.named(reduce(or_, (term.at(level) for term in terms)), keep=1)

        return self.source(bits, level + 1, scale)


def dilate(gates: Gates, window: Callable[[int, int], Term], runs: list[Run], width: int) -> list[Term]:
    """Up to three terms whose OR is that of all shifts of a word, from `window(start, bits)`."""
    terms = []
    for run in runs:
        shifted = window(run.offset, width + run.last - run.offset)
        terms += [shifted] if run.length == 1 else _shared(gates, shifted, run.stride, run.length, width)
    return gates.any(terms, down_to=FAN_IN - 1)


def _shared(gates: Gates, window: Term, stride: int, length: int, width: int) -> list[Term]:
    """Three terms for a run. In strides, place 3j + p needs `length` bits of the window, from 3j + p on.

    Its group j shares those from 3j + 2 to 3j + length - 1. They are gathered in blocks, of which one begins
    at every group, and the blocks are dilated. The other two terms are each place's own two bits.
    """
    groups = -(-width // (SHARERS * stride))
    steps, odd = divmod(length - 2 - SHARERS, SHARERS)

    def of_groups(place: int, count: int = groups) -> Term:
        """The window's `3j + place`, for each group j. What lies past its end serves no place of the word."""
        starts = range(place * stride, (place + SHARERS * count) * stride, SHARERS * stride)
        return window.wired(lambda bits: Cat(_padded(bits, start, stride) for start in starts))

    def onwards(term: Term, first: int, count: int) -> Term:
        return term.wired(lambda bits: bits[first * stride :][: count * stride])

    block = [of_groups(2 + place, groups + steps) for place in range(SHARERS + min(odd, 1))]
    leftover = [of_groups(length - 1)] * (odd == 2)
    (blocks,), covered = gates.any(block, scale=SHARERS), 1
    while -(-(steps + 1) // covered) + len(leftover) > FAN_IN:
        taps = min(FAN_IN, (steps + 1) // covered)
        count = groups + steps + 1 - taps * covered
        (blocks,) = gates.any([onwards(blocks, tap * covered, count) for tap in range(taps)], scale=SHARERS)
        covered *= taps
    starts = [*range(0, steps + 1 - covered, covered), steps + 1 - covered]
    (common,) = gates.any([onwards(blocks, start, groups) for start in starts] + leftover, scale=SHARERS)

    def of_places(term: Term, start: Callable[[int, int], int]) -> Term:
        """For each place of the word, the term's bit at `start(group, p)`."""
        starts = [start(*divmod(index, SHARERS)) * stride for index in range(-(-width // stride))]
        return term.wired(lambda bits: Cat(bits[at : at + stride] for at in starts)[:width])

    return [
        of_places(common, lambda group, _: group),
        of_places(window, lambda group, p: SHARERS * group + (0, length, length)[p]),
        of_places(window, lambda group, p: SHARERS * group + (1, 1, length + 1)[p]),
    ]


def _padded(bits: Value, start: int, size: int) -> Value:
    part = bits[min(start, len(bits)) : start + size]
    return part if len(part) == size else Cat(part, Const(0, size - len(part)))
