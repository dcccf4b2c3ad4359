"""The jobs that store items on the chip and search them."""

from collections.abc import Iterator, Sequence

import numpy as np

from thinwire.golden.codes import packed
from thinwire.golden.codes.packed import Words
from thinwire.golden.machine.isa import HIT_REPLY, SKIP, Opcode, Register
from thinwire.golden.machine.job import Job, malformed, read_records
from thinwire.golden.machine.pool import Pool
from thinwire.golden.memories.items import Items
from thinwire.golden.memories.scoring import Ranking

MAX_HITS = 2048
"""The most hits to ask of one search, which bounds its reply."""
HITS_A_JOB = 128
_BITS_A_BYTE = 10


def store(pool: Pool, items: Items, page: range) -> Iterator[Job]:
    """A job for each group of the page. It clears the group first, so it is safe to repeat."""
    a, b = items.weights
    lane = pool.limits.lane
    for first in range(0, len(page), lane):
        job = Job(pool)
        address = pool.group_address(first // lane)
        job.set(Register.GROUP, address)
        for part in range(address, address + pool.group_words, pool.vector_words):
            job.emit(Opcode.WIPE, address=part)
        for position, item in enumerate(page[first : first + lane], first):
            job.emit(Opcode.ITEM, position=position, a=int(a[item]), b=int(b[item]))
            job.send(items.words[item])
        yield job


def search(pool: Pool, queries: Words, items: int, k: int) -> Iterator[Job]:
    job = Job(pool)
    for query in queries:
        if job.full or job.records >= HITS_A_JOB:
            yield job
            job = Job(pool)
        job.set(Register.GROUP, pool.group_address(0))
        job.emit(Opcode.OPEN, slot=pool.query_slot)
        job.send(query)
        job.emit(Opcode.SEARCH, slot=pool.query_slot, lanes=pool.vector_lanes, items=items, k=k)
        job.records += k
    yield job


def read_hits(reply: bytes, queries: int, items: int, k: int) -> Ranking:
    hits = read_records(HIT_REPLY, reply, queries * k).reshape(-1, k)
    ranks, positions = np.divmod(hits, 1 << HIT_REPLY.offsets["rank"])
    if (positions >= items).any():
        raise malformed()
    return Ranking(positions, ranks)


def link_bytes(n: int, vectors: Words) -> int:
    """About how many bytes it takes to send these vectors, with their instructions and frames."""
    ones = packed.count(vectors)
    payload = np.minimum(ones + np.maximum(n / SKIP - ones / 3, 0), n / 8)
    return int(1.03 * payload.sum()) + 12 * len(vectors)


def paging_seconds(
    items: Items, queries: Words, pages: Sequence[range], k: int, *, a_page: float, baud: int
) -> float:
    """About how long a search takes over a UART, if a query takes `a_page` seconds to rank a full page."""
    byte = _BITS_A_BYTE / baud
    ranking = a_page * len(items) / len(pages[0])
    hits = sum(min(k, len(page)) for page in pages) * HIT_REPLY.size * byte
    # The queries travel while the chip ranks, but the chip waits while its hits do.
    asking = max(len(pages) * link_bytes(items.n, queries) * byte, len(queries) * (ranking + hits))
    return asking + link_bytes(items.n, items.words) * byte
