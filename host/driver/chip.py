"""Targets that run the gateware: `sim`, `sim:BOARD` and boards. All vector work happens on the chip."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import wraps
from itertools import chain, tee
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
from thinwire.golden.machine.job import Job, malformed, read_records, read_vectors
from thinwire.golden.machine.pool import Pool
from thinwire.golden.memories.items import Items
from thinwire.golden.memories.scoring import Ranking, merge
from thinwire.golden.thinning.requests import Request, out_of_reach
from thinwire.golden.thinning.variants import AND
from thinwire.link import BoardReset, Link

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Answers = Iterator[tuple[bytes, int]]
"""The reply to each job that asked for something, and the number of records that it asked for."""

_log = logging.getLogger("thinwire")


def _again_after_reset(
    method: Callable[Concatenate["Chip", Arguments], Result],
) -> Callable[Concatenate["Chip", Arguments], Result]:
    """A board that was reset has lost its items, and may even be another build: start over, once.

    Nor are the items trusted after a call that failed or was interrupted, wherever that happened.
    """

    @wraps(method)
    def attempt(chip: "Chip", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        try:
            if chip._met:
                with suppress(BoardReset):
                    return method(chip, *args, **kwargs)
            chip._reconnect()
            return method(chip, *args, **kwargs)
        except BaseException:
            chip._resident = None
            raise

    return attempt


class Chip:
    """A `Backend` that compiles each call to programs, and runs them over `link`."""

    def __init__(self, link: Link, space: Space) -> None:
        self.link, self._space = link, space
        self._opened = link.pipe.now()
        self._cycles = 0
        self._meet()

    @property
    def limits(self) -> isa.Limits:
        """What the chip last reported of its build."""
        return self._pool.limits

    def _reconnect(self) -> None:
        # The hello hides the reset from later polls, so it must be remembered until the chip is known again.
        self._met = False
        self.link.reconnect()
        self._meet()

    def _meet(self) -> None:
        self._resident: tuple[Items, range] | None = None
        info = self._ask()
        self._counter = info.pop("cycles")
        self._build = (
            info.pop("name").to_bytes(isa.NAME_BYTES, "little").rstrip(b"\0").decode(errors="replace")
        )
        if not all(info.values()) or info["lane"] % 8 or info["lane"] < info["copies"]:
            raise malformed()
        self._pool = Pool(isa.Limits(**info), self._space.n)
        self._met = True

    def _ask(self) -> dict[str, int]:
        (replies,) = self.link.exchange([[isa.INSTRUCTIONS[Opcode.INFO].pack(opcode=Opcode.INFO)]])
        if len(reply := _checked(replies)) != isa.INFO_REPLY.size:
            raise malformed()
        return isa.INFO_REPLY.unpack(reply)

    def _run(self, jobs: Iterable[Job]) -> Answers:
        sent, answered = tee(chain([set_up(self._pool, self._space.schedule)], jobs))
        for replies in self.link.exchange(job.programs for job in sent):
            reply, records = _checked(replies), next(answered).records
            if records:
                yield reply, records
            elif reply:
                raise malformed()

    def _run_plan(self, plan: Plan, results: Sequence[int], *, counts: bool = False) -> Answers:
        if self._pool.items_overlay_slots:
            self._resident = None
        return self._run(compile_plan(self._pool, plan, results, counts=counts))

    @_again_after_reset
    def evaluate(self, plan: Plan, results: Sequence[int], advance: Advance) -> Words:
        parts = []
        for answer in self._run_plan(plan, results):
            parts.append(read_vectors(self._pool, *answer))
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
            return plan.add(AND, plan.given(x[row]), plan.given(y[row]))

        batches = plans(self._space, range(len(x)), conjunction)
        reply = b"".join(reply for batch in batches for reply, _ in self._run_plan(*batch, counts=True))
        return read_records(isa.COUNT_REPLY, reply, len(x))

    @_again_after_reset
    def search(self, items: Items, queries: Words, k: int, advance: Advance) -> Ranking:
        """Search a page of items at a time, and keep the best of all pages."""
        size = self._pool.items if k <= searching.MAX_HITS else min(self._pool.items, searching.MAX_HITS)
        if not size:
            raise TargetError(f"this target has no room for items at n={self._space.n:,}")
        pages = [range(first, min(first + size, len(items))) for first in range(0, len(items), size)]
        if len(pages) > 1:
            self._announce(items, queries, pages, k)
        best = Ranking(*np.empty((2, len(queries), 0), np.int64))
        for page, reply in zip(pages, self._search_pages(items, queries, pages, k), strict=True):
            hits = min(k, len(page))
            positions, ranks = searching.read_hits(reply, len(queries), len(page), hits)
            best = merge(best, Ranking(positions + page.start, ranks), k)
            advance(len(queries) * page.stop // len(items) - len(queries) * page.start // len(items))
        return best

    def _search_pages(self, items: Items, queries: Words, pages: Sequence[range], k: int) -> Iterator[bytes]:
        def asking(page: range) -> Iterator[Job]:
            return searching.search(self._pool, queries, len(page), min(k, len(page)))

        if len(pages) > 1 and len(queries) * k <= searching.HITS_A_JOB:
            # Waiting for each page would cost a round trip. A search could be repeated after a later page has
            # been stored, so it goes in one job with its own.
            self._resident = None
            jobs = (chain(searching.store(self._pool, items, page), asking(page)) for page in pages)
            yield from (reply for reply, _ in self._run(Job.joined(self._pool, parts) for parts in jobs))
            return
        for page in pages:
            if self._resident != (items, page):
                self._resident = None
                list(self._run(searching.store(self._pool, items, page)))
                self._resident = items, page
            yield b"".join(reply for reply, _ in self._run(asking(page)))

    def _announce(self, items: Items, queries: Words, pages: Sequence[range], k: int) -> None:
        if not (baud := self.link.pipe.baud) or not len(queries):
            return
        size = len(pages[0])
        # How long a search takes depends on the build, so one is timed, on whatever the memory holds.
        typical = queries[np.argsort(packed.count(queries))[len(queries) // 2]]
        self._count_cycles()
        list(self._run(searching.search(self._pool, typical[None], size, min(k, size))))
        a_page = self._count_cycles() / self.limits.clock
        seconds = searching.paging_seconds(items, queries, pages, k, a_page=a_page, baud=baud)
        _log.warning(
            "the index has %s items, searched %s at a time, which takes about %s s at %s baud",
            *(f"{len(items):,}", f"{size:,}", f"{float(f'{seconds:.2g}'):,.10g}", f"{baud:,}"),
        )

    def _count_cycles(self) -> int:
        """Add up the chip's cycles since the last count, and return them."""
        counter = self._ask()["cycles"]
        cycles = (counter - self._counter) % (1 << isa.INFO_REPLY.widths["cycles"])
        self._cycles, self._counter = self._cycles + cycles, counter
        return cycles

    @_again_after_reset
    def stats(self) -> Stats:
        self._count_cycles()
        link, seconds = self.link, self.link.pipe.now() - self._opened
        clock = self.limits.clock
        return Stats(self._cycles, clock, link.bytes_sent, link.bytes_received, link.retries, seconds)

    def info(self) -> dict[str, Any]:
        limits = self.limits
        return {
            "build": self._build,
            "protocol": self.link.version,
            "max_n": limits.max_n,
            "clock": limits.clock,
            "baud": self.link.pipe.baud,
            "width": limits.width,
            "memory_bits": limits.width * limits.words * limits.copies,
            "buffer_bytes": self.link.buffer,
            "slots": self._pool.slots,
            "items": self._pool.items,
        }

    def close(self) -> None:
        self.link.close()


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
