"""Targets that run the gateware: `sim`, `sim:BOARD` and boards. All vector work happens on the chip."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import wraps
from itertools import chain
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from thinwire.driver.backend import Advance, Stats
from thinwire.golden.codes import packed
from thinwire.golden.codes.packed import Counts, Words
from thinwire.golden.codes.space import Space
from thinwire.golden.encodings.plan import Plan
from thinwire.golden.encodings.schemes import plans
from thinwire.golden.errors import TargetError
from thinwire.golden.machine import isa, searching
from thinwire.golden.machine.compiler import compile_plan, set_up
from thinwire.golden.machine.isa import Opcode, Status
from thinwire.golden.machine.job import Job, read_vectors
from thinwire.golden.machine.pool import Pool
from thinwire.golden.memories.items import Items
from thinwire.golden.memories.scoring import Ranking, merge
from thinwire.golden.thinning.requests import ByShifts, Request, out_of_reach
from thinwire.golden.thinning.schedule import Run
from thinwire.link import BoardReset, Link

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_log = logging.getLogger("thinwire")
_CONJUNCTION = ByShifts("additive", (Run(0),))
_BITS_A_BYTE = 10


def _again_after_reset(
    method: Callable[Concatenate["Chip", Arguments], Result],
) -> Callable[Concatenate["Chip", Arguments], Result]:
    """A board that was reset has lost its items, and may even be another build: start over, once."""

    @wraps(method)
    def attempt(chip: "Chip", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        try:
            return method(chip, *args, **kwargs)
        except BoardReset:
            chip.reconnect()
            return method(chip, *args, **kwargs)

    return attempt


class Chip:
    """A `Backend` that compiles each call to programs, and runs them over `link`."""

    def __init__(self, link: Link, space: Space) -> None:
        self._link, self._space = link, space
        self._opened = link.pipe.now()
        self._cycles = 0
        self._meet()

    def reconnect(self) -> None:
        self._link.reconnect()
        self._meet()

    def _meet(self) -> None:
        self._resident: tuple[Items, range] | None = None
        info = self._ask()
        self._counter = info.pop("cycles")
        self._build = (
            info.pop("name").to_bytes(isa.NAME_BYTES, "little").rstrip(b"\0").decode(errors="replace")
        )
        self._pool = Pool(isa.Limits(**info), self._space.n)

    def _ask(self) -> dict[str, int]:
        (replies,) = self._link.exchange([[isa.INSTRUCTIONS[Opcode.INFO].pack(opcode=Opcode.INFO)]])
        return isa.INFO_REPLY.unpack(_checked(replies))

    def _run(self, jobs: Iterable[Job]) -> Iterator[bytes]:
        programs = (job.programs for job in chain([set_up(self._pool, self._space.schedule)], jobs))
        replies = map(_checked, self._link.exchange(programs))
        next(replies)
        return replies

    def _run_plan(self, plan: Plan, results: Sequence[int], *, counts: bool = False) -> Iterator[bytes]:
        if self._pool.items_overlay_slots:
            self._resident = None
        return self._run(compile_plan(self._pool, plan, results, counts=counts))

    @_again_after_reset
    def evaluate(self, plan: Plan, results: Sequence[int], advance: Advance) -> Words:
        parts = []
        for reply in self._run_plan(plan, results):
            parts.append(read_vectors(self._pool, reply))
            advance(len(parts[-1]))
        return np.concatenate(parts)

    def _row_by_row(self, rows: int, planner: Callable[[Plan, int], int]) -> Words:
        parts = [self.evaluate(*plan, lambda _: None) for plan in plans(self._space, range(rows), planner)]
        return np.concatenate([packed.zeros(0, self._space.n), *parts])

    def thin(self, z: Words, context: Words | None, request: Request) -> Words:
        operands = [z] if context is None else [z, context]
        return self._row_by_row(
            len(z), lambda plan, row: plan.add(request, *(plan.given(x[row]) for x in operands))
        )

    def shift(self, z: Words, by: int) -> Words:
        return self._row_by_row(len(z), lambda plan, row: plan.superpose([plan.given(z[row])], [by]))

    @_again_after_reset
    def overlap(self, x: Words, y: Words) -> Counts:
        def conjunction(plan: Plan, row: int) -> int:
            return plan.add(_CONJUNCTION, plan.given(x[row]), plan.given(y[row]))

        batches = plans(self._space, range(len(x)), conjunction)
        reply = b"".join(reply for batch in batches for reply in self._run_plan(*batch, counts=True))
        counts = np.frombuffer(reply, np.uint8).reshape(-1, isa.COUNT_REPLY.size)
        return packed.from_bytes(counts, 64).astype(np.int64).reshape(-1)

    @_again_after_reset
    def search(self, items: Items, queries: Words, k: int, advance: Advance) -> Ranking:
        """Search a page of items at a time, and keep the best of all pages."""
        size = self._pool.items if k <= searching.MAX_HITS else min(self._pool.items, searching.MAX_HITS)
        if not size:
            raise TargetError(f"this target has no room for items at n={self._space.n:,}")
        pages = [range(first, min(first + size, len(items))) for first in range(0, len(items), size)]
        if len(pages) > 1:
            self._announce(items, queries, len(pages))
        best = Ranking(*np.empty((2, len(queries), 0), np.int64))
        for page in pages:
            self._store(items, page)
            hits = min(k, len(page))
            reply = b"".join(self._run(searching.search(self._pool, queries, len(page), hits)))
            positions, ranks = searching.read_hits(reply, hits)
            best = merge(best, Ranking(positions + page.start, ranks), k)
            advance(len(queries) * page.stop // len(items) - len(queries) * page.start // len(items))
        return best

    def _store(self, items: Items, page: range) -> None:
        if self._resident != (items, page):
            self._resident = None
            list(self._run(searching.store(self._pool, items, page)))
            self._resident = items, page

    def _announce(self, items: Items, queries: Words, pages: int) -> None:
        if baud := self._link.pipe.baud:
            size = searching.link_bytes(self._space.n, items.words)
            size += pages * searching.link_bytes(self._space.n, queries)
            _log.warning(
                "the index has %s items and the chip holds %s, so the search takes about %.3g s at %s baud",
                *(f"{len(items):,}", f"{self._pool.items:,}", size * _BITS_A_BYTE / baud, f"{baud:,}"),
            )

    @_again_after_reset
    def stats(self) -> Stats:
        counter = self._ask()["cycles"]
        self._cycles += (counter - self._counter) % (1 << isa.INFO_REPLY.widths["cycles"])
        self._counter = counter
        link, seconds = self._link, self._link.pipe.now() - self._opened
        clock = self._pool.limits.clock
        return Stats(self._cycles, clock, link.bytes_sent, link.bytes_received, link.retries, seconds)

    def info(self) -> dict[str, Any]:
        limits = self._pool.limits
        return {
            "build": self._build,
            "protocol": self._link.version,
            "max_n": limits.max_n,
            "clock": limits.clock,
            "baud": self._link.pipe.baud,
            "width": limits.width,
            "memory_bits": limits.width * limits.words * limits.copies,
            "buffer_bytes": self._link.buffer,
            "slots": self._pool.slots,
            "items": self._pool.items,
        }

    def close(self) -> None:
        self._link.close()


def _checked(replies: Sequence[bytes]) -> bytes:
    """What a job's programs reported, without the status that ends each."""
    for reply in replies:
        if reply[-1] == Status.CANNOT_THIN:
            raise out_of_reach()
        if reply[-1] != Status.OK:
            raise TargetError(
                "the chip refused an instruction as invalid; build and flash its bitstream again"
            )
    return b"".join(reply[:-1] for reply in replies)
