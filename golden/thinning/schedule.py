"""The shifts that labels and argument positions use.

The paper asks only for K distinct shifts. Evenly spaced ones make their OR a dilation, which takes log K
steps in software and a single pass in gateware. Both strides are powers of two, so they share one chain
of doubling stages. Survivors of a thinning cluster along its stride, so neighbouring labels alternate.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import blake2b
from typing import NamedTuple

from thinwire.golden.errors import InputError

STRIDES = (2, 16)
"""The strides of odd and of even labels."""
MAX_MARGIN = 512
MIN_N = 8
MAX_PASSES = 15
"""Thinning gives up after so many passes, each with the next label."""


class Run(NamedTuple):
    """The shifts `offset + k * stride` for `k` in `range(length)`."""

    offset: int
    stride: int = STRIDES[0]
    length: int = 1

    @property
    def last(self) -> int:
        return self.offset + (self.length - 1) * self.stride

    @property
    def shifts(self) -> range:
        return range(self.offset, self.last + 1, self.stride)


@dataclass(frozen=True)
class Schedule:
    """The shifts for vectors of `n` bits. They depend on nothing else."""

    n: int

    @cached_property
    def margin(self) -> int:
        """Position shifts stay below this, and thinning shifts stay at least this far from 0 and n.

        So two positions never differ by a thinning shift, which would wipe out an argument of `f(a, a)`.
        """
        return min(max(self.n // 16, 1), MAX_MARGIN)

    @cached_property
    def span(self) -> int:
        """Labels start their runs in `range(margin, margin + span)`. A power of two."""
        return 1 << (self.n // 4).bit_length() - 1

    @cached_property
    def step(self) -> int:
        """The distance from one label's start to the next.

        The golden section spreads the starts best. It is odd while strides are even, so the runs of
        neighbouring labels never meet.
        """
        return self.span * 382 // 1000 | 1

    @cached_property
    def room(self) -> int:
        """Any label's first run holds at least `room // stride` shifts."""
        return self.n - 2 * self.margin - self.span + 2

    def run(self, label: int, k: int) -> Run:
        """The first `k` shifts of a label, for `k` up to `longest(label)`."""
        return Run(self.margin + (label - 1) * self.step % self.span, self.stride(label), k)

    def stride(self, label: int) -> int:
        return STRIDES[(label - 1) % 2]

    def longest(self, label: int) -> int:
        """The largest K that thinning chooses by itself."""
        return self.room // self.stride(label)

    def runs(self, label: int, k: int) -> tuple[Run, ...]:
        """The first `k` shifts of a label, however many."""
        available = self.n - 2 * self.margin + 1
        if k > available:
            raise InputError(f"k must be at most {available:,} for n={self.n:,}, not {k:,}")
        runs = []
        for offset, length in self._laps(label):
            if min(k, length) > 0:
                runs.append(Run(offset, self.stride(label), min(k, length)))
            k -= length
        return tuple(runs)

    def _laps(self, label: int) -> Iterator[tuple[int, int]]:
        """Every allowed shift once: a run that reaches the end goes on in the next residue class."""
        first, stride, _ = self.run(label, 1)
        end = self.n - self.margin + 1
        yield first, len(range(first, end, stride))
        for lap in range(1, stride + 1):
            offset = self.margin + (first - self.margin + lap) % stride
            yield offset, len(range(offset, first if lap == stride else end, stride))

    def positions(self, label: int) -> tuple[int, ...]:
        """The shifts of positions 1, 2, ... inside a bracket of this label (section 8.2)."""
        return _shuffled(self.margin, label)


@cache
def _shuffled(margin: int, label: int) -> tuple[int, ...]:
    return tuple(sorted(range(1, margin), key=lambda shift: blake2b(b"%d %d" % (label, shift)).digest()))
