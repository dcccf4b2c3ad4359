"""The search core: an item memory, scoring and top-k behind one input stream and one output stream."""

from typing import Any

from amaranth import Cat, Const, Module, Signal, Value, signed
from amaranth.lib import data, fifo, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2, exact_log2

from thinwire.golden.errors import InputError
from thinwire.hdl.counting.delay import delayed, unload
from thinwire.hdl.search.bank import Bank
from thinwire.hdl.search.intake import Intake
from thinwire.hdl.search.scorer import WEIGHTS
from thinwire.hdl.search.shelf import READ_LATENCY, Shelf
from thinwire.hdl.search.tally import Tally
from thinwire.hdl.search.topk import TopK, from_key

USER = data.StructLayout({**WEIGHTS.members, "store": 1, "first": 1})
HIT = data.StructLayout({"rank": signed(48), "position": 14, "found": 1, "fault": 1})
IN_FLIGHT = 6  # queries between input and output; the output queue has room for the hits of all


class Search(wiring.Component):
    """Keeps up to `items` vectors of `n` bits, and gives the best `k` of them for each query.

    An item's rank is `overlap(query, item) * a - ones(query) * b`, and ties go to the lower position.

    A packet on `i` is one vector in `ceil(n / width)` words, whose padding is ignored. Its first word's
    `user` says what to do with it:

        bits 0-23 `a`, 24-47 `b`    the item's weights, unsigned
        bit 48 `store`              1: keep it as the item at the next position. 0: it is a query
        bit 49 `first`              with `store`: forget all items first, so that this one is position 0

    Each query gets `k` words on `o`, best first, with `last` on the final one:

        bits 0-47 `rank` (signed), 48-61 `position`
        bit 62 `found`              0, with rank and position 0, once the stored items have run out
        bit 63 `fault`              see below

    `last` ends a packet wherever it comes. If it is early the missing words count as zeros, and if it is
    late the surplus is skipped, so the next packet is read properly. The hits of such a query carry `fault`.
    After such an item, or an item for which there was no room, all hits do until the next `first`.

    Each `lane` bits of the input have their own bank of the item memory, which reads a row for each one of
    the query. Each `columns` items have their own scorer. Queries sent back to back overlap, and each takes
    `max(interval, busiest + 2)` clocks: `busiest` is the most that any lane has of ones plus empty words,
    and `interval` is 1 more than the larger of `columns` and the hits that all scorers keep (`k` each).
    An item waits for the hits of earlier queries to be taken, and takes `lane` clocks a word, plus 3.
    """

    def __init__(
        self, *, n: int, items: int, k: int = 5, width: int = 160, lane: int = 16, columns: int = 72
    ) -> None:
        for name, value, most in [
            ("n", n, 1 << 20),
            ("items", items, 1 << HIT["position"].width),
            ("k", k, min(items, 256)),
            ("width", width, 4096),
            ("columns", columns, 1024),
        ]:
            if not 1 <= value <= most:
                raise InputError(f"{name} must be from 1 to {most}, not {value}")
        if lane not in (2, 4, 8, 16, 32, 64):
            raise InputError(f"lane must be a power of two from 2 to 64, not {lane}")
        if width % lane:
            raise InputError(f"width must be a multiple of lane ({lane}), not {width}")

        self._n, self._k, self._lane = n, k, lane
        self._rows = -(-n // width) * lane
        self._position_bits = ceil_log2(items)
        self._shelves = [range(items)[start : start + columns] for start in range(0, items, columns)]
        self.interval = 1 + max(len(self._shelves[0]), sum(min(k, len(shelf)) for shelf in self._shelves))
        super().__init__(
            {
                "i": In(stream.Signature(data.StructLayout({"data": width, "last": 1, "user": USER}))),
                "o": Out(stream.Signature(data.StructLayout({"data": HIT, "last": 1}))),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        width = len(self.i.payload.data)
        m.submodules.intake = intake = Intake(n=self._n, width=width, user=USER)
        wiring.connect(m, wiring.flipped(self.i), intake.i)
        banks = [Bank(lane=self._lane, rows=self._rows) for _ in range(width // self._lane)]
        sizes = {"bits": self._n.bit_length(), "banks": len(banks), "rows": self._rows, "k": self._k}
        shelves = [Shelf(positions=p, position_bits=self._position_bits, **sizes) for p in self._shelves]
        for kind, parts in {"bank": banks, "shelf": shelves}.items():
            for index, part in enumerate(parts):
                m.submodules[f"{kind}{index}"] = part

        # One entry for each query in flight, which says whether its hits carry `fault`.
        m.submodules.faults = faults = fifo.SyncFIFO(width=1, depth=IN_FLIGHT)
        storing = self._steer(m, intake.o, banks, shelves, faults)
        collect = self._count(m, banks, shelves, storing)
        self._merge(m, shelves, collect, faults)
        return m

    def _steer(self, m: Module, words: Any, banks: list[Bank], shelves: list[Shelf], faults: Any) -> Value:
        """Sends queries to the banks and items to the shelves. Returns whether a row is being stored."""
        word, user = words.payload, words.payload.user
        push, storing, forget, opening, spoiled = (Signal() for _ in range(5))
        row = Signal(range(self._rows))
        room = delayed(m, Cat(bank.room for bank in banks).all())
        m.d.comb += [faults.w_en.eq(push & word.last), faults.w_data.eq(word.fault | spoiled)]

        with m.FSM():
            with m.State("query"):
                m.d.comb += [
                    words.ready.eq(~user.store & room & faults.w_rdy),
                    push.eq(words.valid & words.ready),
                ]
                with m.If(words.valid & user.store & ~faults.r_rdy):
                    m.next = "forget"
            with m.State("forget"):
                with m.If(user.first):
                    m.d.comb += forget.eq(1)
                    m.d.sync += spoiled.eq(0)
                m.next = "open"
            with m.State("open"):
                m.d.comb += opening.eq(1)
                m.d.sync += [spoiled.eq(spoiled | shelves[-1].full), row.eq(0)]
                m.next = "store"
            with m.State("store"):
                m.d.comb += [storing.eq(words.valid), words.ready.eq(row[: exact_log2(self._lane)].all())]
                m.d.sync += row.eq(row + words.valid)
                with m.If(words.valid & words.ready & word.last):
                    m.d.sync += spoiled.eq(spoiled | word.fault)
                    m.next = "query"

        for index, bank in enumerate(banks):
            m.d.comb += [
                bank.data.eq(word.data.word_select(index, self._lane)),
                bank.last.eq(word.last),
                bank.push.eq(push),
                bank.storing.eq(storing),
                bank.row.eq(row),
            ]
        before_full = Const(1, 1)
        for shelf in shelves:
            m.d.comb += [
                shelf.forget.eq(forget),
                shelf.open.eq(opening),
                shelf.add.eq(before_full & ~shelf.full),
                shelf.weights.eq(Cat(user.a, user.b)),
            ]
            before_full = shelf.full
        return storing

    def _count(self, m: Module, banks: list[Bank], shelves: list[Shelf], storing: Value) -> Value:
        """Ends a query when all banks have read its rows. Returns when the shelves have their best hits.

        Nothing stalls from here to the output queue, so queries are kept `interval` clocks apart.
        """
        close = Signal()
        pause = Signal(range(self.interval))
        m.d.sync += [close.eq(0), pause.eq(pause - (pause != 0))]
        with m.If(Cat(bank.waiting for bank in banks).all() & (pause == 0)):
            m.d.sync += [close.eq(1), pause.eq(self.interval - 1)]
        m.d.comb += [bank.close.eq(close) for bank in banks]

        # The query's ones are its overlap with an item of all ones.
        m.submodules.ones = ones = Tally(
            columns=1, bits=self._n.bit_length(), banks=len(banks), buffered=True
        )
        lag = READ_LATENCY + ones.latency - 1
        # Clearing also drops the rows that storing reads, and those under way at a reset.
        clear, score = delayed(m, close | storing, lag, init=1), delayed(m, close, lag)
        collect = delayed(m, score, shelves[0].latency)
        m.d.comb += [
            ones.rows.eq(delayed(m, Cat(bank.read.valid for bank in banks), READ_LATENCY)),
            ones.clear.eq(delayed(m, clear, init=1)),
        ]
        stored = delayed(m, storing)
        for shelf in shelves:
            m.d.comb += [read.eq(bank.read) for read, bank in zip(shelf.reads, banks, strict=True)]
            m.d.comb += [
                shelf.storing.eq(stored),
                shelf.clear.eq(clear),
                shelf.score.eq(score),
                shelf.ones.eq(ones.count),
                shelf.collect.eq(collect),
            ]
        return collect

    def _merge(self, m: Module, shelves: list[Shelf], collect: Value, faults: Any) -> None:
        """Finds the best of the shelves' best, and queues them for `o`."""
        keys = [key for shelf in shelves for key in shelf.best]
        m.submodules.top = top = TopK(bits=len(keys[0]), depth=self._k)
        merged = delayed(m, collect, len(keys) + top.latency)
        m.d.comb += [
            top.key.eq(unload(m, keys, load=collect)),
            top.valid.eq(unload(m, list(Cat(s.used for s in shelves)), load=collect, reset_less=False)),
            top.clear.eq(merged),
        ]

        m.submodules.hits = hits = fifo.SyncFIFOBuffered(width=len(top.key) + 2, depth=IN_FLIGHT * self._k)
        flags = [Cat(Const(1, 1), used, Const(j == self._k - 1, 1)) for j, used in enumerate(top.used)]
        valid, found, last = unload(m, flags, load=merged, reset_less=False)
        m.d.comb += [
            hits.w_en.eq(valid),
            hits.w_data.eq(Cat(unload(m, list(top.best), load=merged), found, last)),
        ]

        hit = self.o.payload.data
        position, rank = from_key(hits.r_data[:-2], self._position_bits)
        with m.If(hit.found):
            m.d.comb += [hit.position.eq(position), hit.rank.eq(rank)]
        m.d.comb += [
            Cat(hit.found, self.o.payload.last).eq(hits.r_data[-2:]),
            hit.fault.eq(faults.r_data),
            self.o.valid.eq(hits.r_rdy),
            hits.r_en.eq(self.o.ready),
            faults.r_en.eq(self.o.valid & self.o.ready & self.o.payload.last),
        ]
