"""Additive and subtractive Context-Dependent Thinning (sections 4.3, 4.4 and 5), on batches.

Throughout, `z` is what is thinned and `context` is what thins it. A context of None is auto-thinning.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_

import numpy as np

from thinwire.golden.codes import packed
from thinwire.golden.codes.packed import Counts, Words
from thinwire.golden.thinning.choice import choose_k
from thinwire.golden.thinning.requests import ByShifts, Mode, Request, ToOnes, out_of_reach
from thinwire.golden.thinning.schedule import MAX_PASSES, Run, Schedule

_PASS_BYTES = 32
"""What a pass holds at once, for each word of a vector."""
_GROUPED_ROWS = 4096
"""Rows of about the same K are thinned together, and are looked for among so many."""


def thin(schedule: Schedule, z: Words, context: Words | None, request: Request) -> Words:
    thinned = np.empty(z.shape, packed.WORD)
    if isinstance(request, ByShifts):
        for rows in packed.batches(len(z), _PASS_BYTES * z.shape[1]):
            thinned[rows] = _by_runs(schedule.n, z[rows], (z if context is None else context)[rows], *request)
        return thinned
    procedure = _until_count if request.stop == "count" else _by_estimate
    for first in range(0, len(z), _GROUPED_ROWS):
        rows = slice(first, first + _GROUPED_ROWS)
        thinned[rows] = z[rows]
        procedure(schedule, thinned[rows], None if context is None else context[rows], request)
    return thinned


def _by_runs(n: int, z: Words, context: Words, mode: Mode, runs: Sequence[Run]) -> Words:
    ring = packed.unroll(context, n, max([run.last for run in runs], default=0))
    parts = (
        packed.window(packed.dilate(ring, stride, [length] * len(z)) if length > 1 else ring, offset, n)
        for offset, stride, length in runs
    )
    return _combined(z, reduce(or_, parts) if runs else packed.zeros(len(z), n), mode)


def _by_label(
    schedule: Schedule, z: Words, context: Words | None, mode: Mode, label: int, rows: Counts, ks: Counts
) -> Iterator[tuple[Counts, Words]]:
    """Some rows, each thinned by its own K of the label's shifts. They come in batches, with row numbers."""
    order = ks.argsort(kind="stable")
    for part in packed.batches(len(rows), _PASS_BYTES * z.shape[1]):
        some, lengths = rows[order[part]], ks[order[part]].tolist()
        run, taken = schedule.run(label, lengths[-1]), z[some]
        ring = packed.unroll(taken if context is None else context[some], schedule.n, run.last)
        shifted = packed.window(packed.dilate(ring, run.stride, lengths), run.offset, schedule.n)
        yield some, _combined(taken, shifted, mode)


def _combined(z: Words, shifted: Words, mode: Mode) -> Words:
    """z AND T(context), equation 5.4, or z AND NOT T(context), equation 5.5."""
    return z & shifted if mode == "additive" else z & ~shifted


def _by_estimate(schedule: Schedule, z: Words, context: Words | None, request: ToOnes) -> None:
    """In place: choose K from the measured ones (section 4.3.3), thin, and count again.

    Whatever is still too dense is trimmed subtractively on the next label. That keeps the density steady
    where the components are correlated, and where even one additive shift leaves too many ones.
    """
    ones = packed.count(z)
    context_ones = ones if context is None else packed.count(context)
    mode = request.mode
    for label in range(request.label, request.label + MAX_PASSES):
        if not len(dense := (ones > request.most).nonzero()[0]):
            return
        counts = ones[dense] << 32 | context_ones[dense]
        distinct = sorted(set(counts.tolist()))
        chosen = [
            _choose(schedule, mode, label, both >> 32, both % (1 << 32), request.ones) for both in distinct
        ]
        ks = np.array(chosen)[np.array(distinct).searchsorted(counts)]
        for way in {k > 0 for k in chosen}:
            alike, mode = (ks > 0) == way, "additive" if way else "subtractive"
            for rows, result in _by_label(schedule, z, context, mode, label, dense[alike], abs(ks[alike])):
                z[rows], ones[rows] = result, packed.count(result)
        if ones[dense].min() < request.least:
            raise out_of_reach()
        mode = "subtractive"
    if ones.max() > request.most:
        raise out_of_reach()


def _choose(schedule: Schedule, mode: Mode, label: int, ones: int, context: int, target: int) -> int:
    """The K of a pass, negative if it subtracts. It does so too where the label's run is too short to add."""
    longest = schedule.longest(label)
    if mode == "additive" and (k := choose_k(schedule.n, ones, context, target, True)) <= longest:
        return k
    return -max(1, min(longest, choose_k(schedule.n, ones, context, target, False)))


def _until_count(schedule: Schedule, thinned: Words, context: Words | None, request: ToOnes) -> None:
    """Figure 4B, in place: the fewest shifts with which the count reaches the target, found by bisection."""
    z, longest = thinned.copy(), schedule.longest(request.label)
    ones = packed.count(z)
    dense = np.flatnonzero(ones > request.ones)
    short, enough = np.zeros(len(z), np.int64), np.full(len(z), longest + 1)
    while len(unsettled := dense[enough[dense] - short[dense] > 1]):
        # K is usually small and small K are quick, so double from below until a K is enough.
        ks = np.minimum(2 * short + 1, (short + enough) // 2)
        for rows, trial in _by_label(
            schedule, z, context, request.mode, request.label, unsettled, ks[unsettled]
        ):
            left = packed.count(trial)
            reached = left >= request.ones if request.mode == "additive" else left <= request.ones
            done, wanting = rows[reached], rows[~reached]
            thinned[done], ones[done] = trial[reached], left[reached]
            enough[done], short[wanting] = ks[done], ks[wanting]
    if ((enough > longest) | (ones < request.least) | (ones > request.most))[dense].any():
        raise out_of_reach()
