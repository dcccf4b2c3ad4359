"""Cases of thinning: by given shifts, and to a number of ones."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from thinwire.golden.thinning.choice import choose_k
from thinwire.golden.thinning.requests import MODES, STOPS, ToOnes
from thinwire.golden.thinning.schedule import MAX_PASSES
from thinwire.verify.cases.ground import Call, Case, Ground, call

PAPER_K = (34, 346, 347)
_RANDOM_CASES = 160


def exact(g: Ground) -> Iterator[Case]:
    """K on both strides, around every power of two: one of those is the reach of the target's dilator."""
    n, schedule = g.n, g.space.schedule
    available = n - 2 * schedule.margin + 1
    around = {(1 << bit) + step for bit in range(available.bit_length()) for step in (-1, 0, 1)}
    for label in 1, 2:
        longest = schedule.longest(label)
        lengths = {*around, *PAPER_K, longest, available, *(g.spread(longest) for _ in range(8))}
        for k in g.some(sorted(k for k in lengths if k <= available), 8):
            # So few ones of context that their runs seldom meet, and the end of each shows.
            context, mode = g.vector(min(max(n // (4 * k + 4), 1), 200)), MODES[g.between(0, 1)]
            z = ~g.vector(n // 8) if n <= 2048 else g.busy()
            yield call("thin", z, mode=mode, label=label + 2 * g.between(0, 99), k=k, context=context)
    for mode, k in g.some(product(MODES, (0, 1, *PAPER_K)), 4):
        yield call("thin", g.vector(2 * g.space.m), mode=mode, k=min(k, available))
    for mode, count in g.some(product(MODES, (1, 2, 5)), 2):
        yield call("thin", g.busy(), mode=mode, shifts=g.rng.integers(0, n, count).tolist())


def chosen(g: Ground) -> Iterator[Case]:
    """The chip chooses K: for sums of atoms, and for ones, context and target of every size."""
    n, m = g.n, g.space.m
    for parts, mode, stop in g.some(product((2, 3, 5, 16), MODES, STOPS), 4):
        yield call("thin", g.vector(parts * m), mode=mode, stop=stop, label=g.between(1, 4))
    for _ in g.some(range(_RANDOM_CASES), 24):
        ones = max(g.spread(min(n, 4096)), g.spread(min(n, 4096)))
        options = {
            "mode": MODES[g.between(0, 1)],
            "stop": STOPS[g.between(0, 2) == 0],
            "label": g.spread(1000),
            "ones": min(g.spread(ones), g.between(1, ones)) if g.between(0, 1) else g.between(1, ones),
        }
        context = {"context": g.vector(g.spread(min(n, 4096)))} if g.between(0, 1) else {}
        yield call("thin", g.vector(ones), **options, **context)


def limits(g: Ground) -> Iterator[Case]:
    """Where the procedure changes course: sparse enough, hopeless, and at its last pass."""
    n, m, full, empty = g.n, g.space.m, ~g.at([]), g.at([])
    directed = [*_last_passes(g), *_near_the_cap(g)]
    for mode, stop in product(MODES, STOPS):
        most = ToOnes(mode, 1, m).most if stop == "estimate" else m
        for z in empty, full, g.vector(most), g.vector(most + 1):
            directed.append(call("thin", z, mode=mode, stop=stop))
        for context in empty, full, g.vector(1), g.vector(n // 2):
            directed.append(call("thin", g.vector(3 * m), mode=mode, stop=stop, context=context))
    yield from g.some(directed, 8)


def _near_the_cap(g: Ground) -> Iterator[Case]:
    """Targets for which the chosen K is at, or a little to either side of, the longest that the label has."""
    ones = g.n // 2
    for mode, label in product(MODES, (1, 2)) if g.thorough else ():
        longest = g.space.schedule.longest(label)
        context = g.n // (2 * longest + 1) + 1
        targets = {choose_k(g.n, ones, context, t, mode == "additive"): t for t in range(1, ones)}
        wanted = (longest + step for step in (-16, -8, -4, -2, -1, 0, 1, 2, 4, 8, 16))
        for k in sorted({min((abs(k - near), k) for k in targets)[1] for near in wanted}):
            yield call(
                "thin", g.vector(ones), mode=mode, label=label, ones=targets[k], context=g.vector(context)
            )


def _last_passes(g: Ground) -> Iterator[Case]:
    """Two ones to thin to one, by a context of one: only pass number `passes` has the shift that does it."""
    schedule = g.space.schedule
    for passes in MAX_PASSES - 1, MAX_PASSES, MAX_PASSES + 1:
        for first in range(1, 200 if g.thorough else 0):
            labels = range(first, first + passes)
            *earlier, last = (schedule.run(label, max(schedule.longest(label), 1)).shifts for label in labels)
            if new := set(last).difference(*earlier):
                yield call("thin", g.at([0, g.n - min(new)]), label=first, ones=1, context=g.at([0]))
                break


def procedures(g: Ground) -> Iterator[Case]:
    """The paper's further procedures, which the driver builds from the same instructions."""
    parts = np.stack([g.vector(2 * g.space.m) for _ in range(3)])
    every = [
        call("conjoin", np.stack([g.busy(), g.busy(), g.busy()])),
        call("thin_permutive", g.busy()),
        *(call("thin_exclusive", parts, mode=mode) for mode in MODES),
        call("bind", parts[0], parts[1]),
        Call("the overlaps of a thinning", lambda dev: dev.overlap(dev.thin(parts, k=2), parts)),
    ]
    if g.space.schedule.margin > 1:
        every.append(call("place", parts[0], 1))
    yield from g.some(every, 2)
