"""The OR of fixed shifts of a window, in levels of four-input gates."""

from collections.abc import Callable, Iterable
from functools import reduce
from operator import or_
from typing import NamedTuple

from amaranth import Const, Value

from thinwire.golden.thinning.schedule import Run

FAN_IN = 4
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


class Partial(NamedTuple):
    """Part of an OR that is under way: each of its `bits` has seen `covered` of the shifts of `run`."""

    bits: Value
    run: Run = Run(0)
    covered: int = 1

    @property
    def spread_out(self) -> bool:
        """Whether it takes more than one gate to finish."""
        return self.run.length > FAN_IN * self.covered

    def terms(self, width: int) -> list[Value]:
        _, stride, length = self.run
        starts = [*range(0, length - self.covered, self.covered), length - self.covered]
        return [self.bits[start * stride :][:width] for start in starts]

    def widened(self) -> "Partial":
        leap = self.covered * self.run.stride
        size = len(self.bits) - (FAN_IN - 1) * leap
        bits = reduce(or_, (self.bits[tap * leap :][:size] for tap in range(FAN_IN)))
        return Partial(bits, self.run, FAN_IN * self.covered)


def dilate(
    window: Callable[[int, int], Value],
    runs: list[Run],
    width: int,
    level: Callable[[list[Value]], list[Value]],
) -> Value:
    """The OR of all shifts of a word, from `window(start, bits)`. It leaves one input of its last gate free.

    The outputs of every earlier level of gates go through `level`, which may register them.
    """
    parts = [Partial(window(run.offset, width + run.last - run.offset), run) for run in runs]
    while True:
        wide = [part.widened() for part in parts if part.spread_out]
        terms = [term for part in parts if not part.spread_out for term in part.terms(width)]
        if not wide and len(terms) < FAN_IN:
            return reduce(or_, terms)
        parts = wide + [Partial(reduce(or_, terms[at : at + FAN_IN])) for at in range(0, len(terms), FAN_IN)]
        outputs = level([part.bits for part in parts])
        parts = [part._replace(bits=bits) for part, bits in zip(parts, outputs, strict=True)]


def count_levels(runs: list[Run], width: int) -> int:
    """How often `dilate` calls `level`."""
    levels = []

    def level(outputs: list[Value]) -> list[Value]:
        levels.append(outputs)
        return [Const(0, len(bits)) for bits in outputs]

    dilate(lambda _, bits: Const(0, bits), runs, width, level)
    return len(levels)
