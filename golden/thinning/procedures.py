"""Additive and subtractive Context-Dependent Thinning (sections 4.3, 4.4 and 5), on batches.

Throughout, `z` is what is thinned and `context` is what thins it. A context of None is auto-thinning.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from thinwire.golden.codes import packed
from thinwire.golden.codes.packed import Words
from thinwire.golden.thinning.choice import choose_k
from thinwire.golden.thinning.requests import ByShifts, Mode, Request, ToOnes, out_of_reach
from thinwire.golden.thinning.schedule import MAX_PASSES, Run, Schedule

Key = TypeVar("Key", bound=Hashable)


def thin(schedule: Schedule, z: Words, context: Words | None, request: Request) -> Words:
    thinned = np.empty(z.shape, packed.WORD)
    for rows in packed.batches(len(z), z.shape[1] * 8):
        part, by = z[rows], None if context is None else context[rows]
        if isinstance(request, ByShifts):
            thinned[rows] = _one_pass(schedule.n, part, part if by is None else by, *request)
        elif request.stop == "count":
            thinned[rows] = _until_count(schedule, part, part if by is None else by, request)
        else:
            thinned[rows] = _by_estimate(schedule, part, by, request)
    return thinned


def _one_pass(n: int, z: Words, context: Words, mode: Mode, runs: Sequence[Run]) -> Words:
    """z AND T(context), equation 5.4, or z AND NOT T(context), equation 5.5."""
    ring = packed.unroll(context, n, max((run.last for run in runs), default=0))
    shifted = packed.zeros(len(z), n)
    for run in runs:
        shifted |= packed.window(packed.dilate(ring, run.stride, run.length), run.offset, n)
    return z & shifted if mode == "additive" else z & ~shifted


def _by_estimate(schedule: Schedule, z: Words, context: Words | None, request: ToOnes) -> Words:
    """Choose K from the measured ones (section 4.3.3), thin, and count again.

    Whatever is still too dense is trimmed subtractively on the next label. That keeps the density steady
    where the components are correlated, and where even one additive shift leaves too many ones.
    """
    z = z.copy()
    ones = packed.count(z).tolist()
    context_ones = ones if context is None else packed.count(context).tolist()
    context = z if context is None else context
    most, mode = request.most, request.mode
    dense = [row for row in range(len(z)) if ones[row] > most]
    for label in range(request.label, request.label + MAX_PASSES):
        if not dense:
            break
        passes = [_choose(schedule, mode, label, ones[row], context_ones[row], request.ones) for row in dense]
        for (chosen, k), rows in _grouped(passes, dense):
            z[rows] = _one_pass(schedule.n, z[rows], context[rows], chosen, [schedule.run(label, k)])
        for row, left in zip(dense, packed.count(z[dense]).tolist(), strict=True):
            if left < request.least:
                raise out_of_reach()
            ones[row] = left
        dense, mode = [row for row in dense if ones[row] > most], "subtractive"
    if dense:
        raise out_of_reach()
    return z


def _choose(
    schedule: Schedule, mode: Mode, label: int, ones: int, context: int, target: int
) -> tuple[Mode, int]:
    """The mode and K of a pass. Where the label's run is too short to add enough, the pass subtracts."""
    longest = schedule.longest(label)
    if mode == "additive" and (k := choose_k(schedule.n, ones, context, target, True)) <= longest:
        return "additive", k
    return "subtractive", max(1, min(longest, choose_k(schedule.n, ones, context, target, False)))


def _until_count(schedule: Schedule, z: Words, context: Words, request: ToOnes) -> Words:
    """Figure 4B: the fewest shifts with which the count reaches the target, found by bisection."""
    thinned = z.copy()
    longest = schedule.longest(request.label)
    dense = np.flatnonzero(packed.count(z) > request.ones)
    short, enough = np.zeros(len(z), np.int64), np.full(len(z), longest + 1)
    while len(unsettled := dense[enough[dense] - short[dense] > 1]):
        # K is usually small and small K are quick, so double from below until a K is enough.
        trials = np.minimum(2 * short + 1, (short + enough) // 2)[unsettled]
        for k, group in _grouped(trials.tolist(), unsettled.tolist()):
            rows = np.array(group)
            trial = _one_pass(
                schedule.n, z[rows], context[rows], request.mode, [schedule.run(request.label, k)]
            )
            ones = packed.count(trial)
            reached = ones >= request.ones if request.mode == "additive" else ones <= request.ones
            thinned[rows[reached]], enough[rows[reached]], short[rows[~reached]] = trial[reached], k, k
    ones = packed.count(thinned[dense])
    if ((enough[dense] > longest) | (ones < request.least) | (ones > request.most)).any():
        raise out_of_reach()
    return thinned


def _grouped(keys: Sequence[Key], rows: Sequence[int]) -> Iterator[tuple[Key, list[int]]]:
    groups: dict[Key, list[int]] = {}
    for key, row in zip(keys, rows, strict=True):
        groups.setdefault(key, []).append(row)
    return iter(groups.items())
