"""The situations that are seen in the golden model's own work."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from thinwire.driver.backend import Advance
from thinwire.driver.model import Model
from thinwire.golden.codes import packed
from thinwire.golden.codes.packed import Words
from thinwire.golden.codes.space import Space
from thinwire.golden.encodings.plan import Plan
from thinwire.golden.errors import ThinningError
from thinwire.golden.memories.items import Items
from thinwire.golden.memories.scoring import Ranking
from thinwire.golden.thinning.choice import choose_k
from thinwire.golden.thinning.procedures import thin
from thinwire.golden.thinning.requests import ByShifts, Request, ToOnes
from thinwire.golden.thinning.schedule import MAX_PASSES, Run, Schedule
from thinwire.verify.situations.catalogue import Situation, those


@dataclass(frozen=True)
class _Traced(Schedule):
    """Notes the label and K of each pass that a procedure makes."""

    passes: list[tuple[int, int]] = field(default_factory=list)

    def run(self, label: int, k: int) -> Run:
        self.passes.append((label, k))
        return super().run(label, k)


class WatchedModel(Model):
    """The golden model, which adds to `seen` whatever it meets. The target's memory has `room` items."""

    def __init__(self, space: Space, room: int) -> None:
        super().__init__(space)
        self.seen: set[Situation] = set()
        self._room = room

    def thin(self, z: Words, context: Words | None, request: Request) -> Words:
        ones, n = packed.count(z), self._space.n
        self.seen |= those(EMPTY=0 in ones, FULL=n in ones)
        if isinstance(request, ByShifts):
            runs = request.runs
            self.seen |= those(NO_SHIFTS=not runs, LAPS=len(runs) > 1 and runs[0].length > 1)
        elif len(z) == 1:
            self._trace(z, context, request)
        return super().thin(z, context, request)

    def _trace(self, z: Words, context: Words | None, request: ToOnes) -> None:
        schedule, met = _Traced(self._space.n), True
        try:
            thin(schedule, z, context, request)
        except ThinningError:
            met = False
        passes, estimating = schedule.passes, request.stop == "estimate"
        self.seen |= those(
            UNCHANGED=met and not passes, SPENT=estimating and not met and len(passes) == MAX_PASSES
        )
        if met and passes:
            ones, by = (int(packed.count(x)[0]) for x in (z, z if context is None else context))
            adding = estimating and request.mode == "additive"
            self.seen |= those(
                TRIMMED=estimating and len(passes) > 1,
                LAST_PASS=estimating and len(passes) == MAX_PASSES,
                CAPPED=estimating and any(k == schedule.longest(label) for label, k in passes),
                FALLBACK=adding
                and choose_k(schedule.n, ones, by, request.ones, True) > schedule.longest(request.label),
                BISECTION=not estimating and passes[-1][1] < max(k for _, k in passes),
            )

    def evaluate(self, plan: Plan, results: Sequence[int], advance: Advance) -> Words:
        vectors = super().evaluate(plan, results, advance)
        depths: list[int] = []
        for _, inputs in plan.steps:
            depths.append(1 + max((depths[step] for step in inputs), default=0))
        self.seen |= those(DEEP=max(depths) >= 40, BROAD=any(len(inputs) >= 100 for _, inputs in plan.steps))
        return vectors

    def search(self, items: Items, queries: Words, k: int, advance: Advance) -> Ranking:
        ranking = super().search(items, queries, k, advance)
        ranks = ranking.ranks
        self.seen |= those(TIE=0 in np.diff(ranks), NEGATIVE=ranks.min() < 0, PAGES=len(items) > self._room)
        return ranking
