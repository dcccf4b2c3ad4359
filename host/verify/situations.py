"""The situations that a run ought to meet, and how each is recognised.

None is taken from what a case was meant to do. Some are read off the wire. The others are seen in the golden
model's own work, and count only once the chip has given the same result.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum

import numpy as np

from thinwire.driver.backend import Advance
from thinwire.driver.model import Model
from thinwire.golden.codes import packed
from thinwire.golden.codes.packed import Words
from thinwire.golden.codes.space import Space
from thinwire.golden.encodings.plan import Plan
from thinwire.golden.errors import ThinningError
from thinwire.golden.machine.isa import INSTRUCTIONS, SKIP, Combine, Opcode, Status
from thinwire.golden.machine.pool import Pool
from thinwire.golden.memories.items import Items
from thinwire.golden.memories.scoring import Ranking
from thinwire.golden.thinning.choice import choose_k
from thinwire.golden.thinning.procedures import thin
from thinwire.golden.thinning.requests import ByShifts, Request, ToOnes
from thinwire.golden.thinning.schedule import MAX_PASSES, Run, Schedule


class Situation(Enum):
    SMALL_N = "n within one word"
    WHOLE_N = "n of whole words"
    RAGGED_N = "n with a part-filled last word"
    LARGEST_N = "the target's largest n"
    EMPTY = "an empty vector"
    FULL = "a full vector"
    LONG_GAP = "a gap of 253, and one of 254 or more"
    DENSE = "a vector sent as plain bits"
    PIECES = "a vector read in pieces"
    ATOM = "an atom drawn on the chip"
    LAST_SLOT = "the last slot"
    WORD_SHIFT = "a shift by whole words"
    SEAM = "a shift past the last word's bits"
    NO_SHIFTS = "K = 0"
    NARROW = "K above 1 at stride 2"
    WIDE = "K above 1 at stride 16"
    POWER = "K a power of two, 64 or more"
    BEYOND = "K beyond 346"
    LAPS = "shifts in several runs"
    ADDITIVE = "additive thinning"
    SUBTRACTIVE = "subtractive thinning"
    HETERO = "hetero-thinning"
    UNCHANGED = "a vector sparse enough to pass"
    TRIMMED = "a trimming pass"
    LAST_PASS = "success on the last pass"
    SPENT = "all passes spent in vain"
    CAPPED = "K capped by the label's run"
    FALLBACK = "additive falling back to subtractive"
    BISECTION = "Figure 4B's bisection"
    HOPELESS = "a thinning that cannot be met"
    DEEP = "a plan 40 steps deep"
    BROAD = "a superposition of 100"
    TIE = "tied ranks"
    NEGATIVE = "a negative rank"
    MANY_HITS = "more than 16 hits"
    FULL_MEMORY = "a full item memory"
    PAGES = "a search in pages"
    INVALID = "an invalid instruction"


def _those(**conditions: object) -> set[Situation]:
    return {Situation[name] for name, holds in conditions.items() if holds}


def on_the_wire(pool: Pool, exchanges: Sequence[tuple[bytes, bytes]]) -> set[Situation]:
    """The situations in programs that a chip has answered."""
    n, width = pool.n, pool.limits.width
    seen = _those(
        SMALL_N=n <= width,
        WHOLE_N=n > width and not n % width,
        RAGGED_N=n > width and n % width,
        LARGEST_N=n == pool.limits.max_n,
    )
    for program, reply in exchanges:
        seen |= _those(INVALID=reply[-1] == Status.INVALID, HOPELESS=reply[-1] == Status.CANNOT_THIN)
        for opcode, fields, data in _instructions(program) if reply[-1] == Status.OK else ():
            k, offset = fields["k"] if opcode is Opcode.DILATE else 0, fields.get("offset", 0)
            shifting = opcode in (Opcode.SHIFT, Opcode.DILATE)
            combine = fields.get("combine") if k else None
            seen |= _those(
                LONG_GAP=opcode is Opcode.GAPS and SKIP - 1 in data and SKIP in data,
                DENSE=opcode is Opcode.BITS,
                PIECES=opcode is Opcode.GET and fields["first"] * pool.limits.lane >= 1 << 14,
                ATOM=opcode is Opcode.ATOM,
                LAST_SLOT=fields.get("slot") == pool.slots - 1,
                WORD_SHIFT=shifting and offset and not offset % width,
                SEAM=shifting and 0 < n % width <= offset % width,
                NARROW=k and not fields["wide"],
                WIDE=k and fields["wide"],
                POWER=k >= 64 and k.bit_count() == 1,
                BEYOND=k > 346,
                ADDITIVE=combine == Combine.AND or fields.get("additive") == 1,
                SUBTRACTIVE=combine == Combine.AND_NOT or fields.get("additive") == 0,
                HETERO=opcode is Opcode.THIN and fields["a"] != fields["b"],
                MANY_HITS=opcode is Opcode.SEARCH and fields["k"] > 16,
                FULL_MEMORY=opcode is Opcode.SEARCH and fields["items"] == pool.items,
            )
    return seen


def _instructions(program: bytes) -> Iterator[tuple[Opcode, dict[str, int], bytes]]:
    while program:
        layout = INSTRUCTIONS[opcode := Opcode(program[0] & 15)]
        fields = layout.unpack(program[: layout.size])
        end = layout.size + fields.get("length", 0)
        yield opcode, fields, program[layout.size : end]
        program = program[end:]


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
        self.seen |= _those(EMPTY=0 in ones, FULL=n in ones)
        if isinstance(request, ByShifts):
            runs = request.runs
            self.seen |= _those(NO_SHIFTS=not runs, LAPS=len(runs) > 1 and runs[0].length > 1)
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
        self.seen |= _those(
            UNCHANGED=met and not passes, SPENT=estimating and not met and len(passes) == MAX_PASSES
        )
        if met and passes:
            ones, by = (int(packed.count(x)[0]) for x in (z, z if context is None else context))
            adding = estimating and request.mode == "additive"
            self.seen |= _those(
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
        self.seen |= _those(DEEP=max(depths) >= 40, BROAD=any(len(step.inputs) >= 100 for step in plan.steps))
        return vectors

    def search(self, items: Items, queries: Words, k: int, advance: Advance) -> Ranking:
        ranking = super().search(items, queries, k, advance)
        ranks = ranking.ranks
        self.seen |= _those(TIE=0 in np.diff(ranks), NEGATIVE=ranks.min() < 0, PAGES=len(items) > self._room)
        return ranking
