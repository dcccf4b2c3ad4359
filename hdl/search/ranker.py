"""The accelerator's search: sweeps of a transposed item memory in, the best hits out."""

from typing import Any

from amaranth import Array, Cat, Module, Signal, signed
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from thinwire.golden.errors import InputError
from thinwire.golden.memories.scoring import WEIGHT_BITS
from thinwire.hdl.counting.delay import delayed
from thinwire.hdl.memory import ram
from thinwire.hdl.search.scorer import WEIGHTS, Scorer
from thinwire.hdl.search.tally import Tally
from thinwire.hdl.search.topk import TopK, from_key, to_key


class Ranker(wiring.Component):
    """Ranks up to `items` items by `overlap * a - ones * b`, with ties going to the lower position.

    The items are in a memory outside, in groups of `columns` (a power of two): row r of group g holds bit r
    of items `g * columns` and up. Columns past the items in use may hold anything.

    - `weights` stores an item's `a` and `b`. It is ready only when idle.
    - `start` begins a search of the first `items` positions (1 or more) for a query of `ones` ones, with
      `1 <= k <= items`. It is ready only when idle.
    - `sweep` asks for a group. After its handshake, give the group's `row` for each one of the query with
      `row_valid`, and on a later clock pulse `row_done`.
    - `hits` gives exactly `k` hits, best first, and `last` with the final one.

    One round over the groups finds `depth` hits; for more it goes round again, for the best below the last
    hit given. After a group's rows, scoring takes a clock an item. With `serial` it needs no multiplier and
    far less logic, and takes `max_n.bit_length() + 4` clocks an item.
    """

    def __init__(self, *, max_n: int, columns: int, items: int, depth: int, serial: bool = False) -> None:
        for name, value in {"max_n": max_n, "columns": columns, "items": items, "depth": depth}.items():
            if value < 1:
                raise InputError(f"{name} must be at least 1, not {value}")
        if columns & (columns - 1):
            raise InputError(f"columns must be a power of two, not {columns}")
        self._items, self._depth, self._serial = items, depth, serial
        bits, position, number = max_n.bit_length(), range(items), range(items + 1)

        def port(**fields: Any) -> stream.Signature:
            return stream.Signature(data.StructLayout(fields))

        super().__init__(
            {
                "weights": In(port(position=position, **WEIGHTS.members)),
                "start": In(port(items=number, ones=bits, k=number)),
                "sweep": Out(port(group=range(-(-items // columns)))),
                "row": In(columns),
                "row_valid": In(1),
                "row_done": In(1),
                "hits": Out(port(position=position, rank=signed(bits + WEIGHT_BITS + 1), last=1)),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        start, hits, serial = self.start, self.hits, self._serial
        columns, bits = len(self.row), len(start.payload.ones)
        position = Signal(range(self._items), reset_less=True)
        query = Signal(start.payload.shape(), reset_less=True)  # `k` counts down as hits are given
        given = Signal(len(position) + len(hits.payload.rank), reset_less=True)  # the latest hit's key
        place = Signal(range(self._depth), reset_less=True)

        m.submodules.tally = tally = Tally(columns=columns, bits=bits)
        m.submodules.scorer = scorer = Scorer(bits=bits, serial=serial)
        m.submodules.top = top = TopK(bits=len(given), depth=self._depth, serial=serial)

        # `issue` reads an item's weights, and `step` leaves its position. A serial scorer finishes between.
        scoring, issue, step, final = Signal(), Signal(), Signal(), Signal()
        if serial:
            m.d.sync += step.eq(scorer.done)
            m.d.comb += issue.eq(scoring & ~delayed(m, scoring & ~step))
        else:
            m.d.comb += [issue.eq(scoring), step.eq(scoring)]
        lag = 0 if serial else 1 + scorer.latency
        m.d.comb += [
            final.eq(delayed(m, position + 1 == query.items, 1 if serial else 0, reset_less=True)),
            tally.rows.eq(delayed(m, self.row, 0 if serial else 1, reset_less=True)),
            tally.valid.eq(delayed(m, self.row_valid, 0 if serial else 1)),
            tally.shift.eq(delayed(m, issue)),
            scorer.valid.eq(tally.shift),
            scorer.overlap.eq(tally.count),
            scorer.ones.eq(query.ones),
            scorer.weights.eq(self._weights_at(m, position, issue)),
            top.valid.eq(scorer.done),
            top.key.eq(to_key(delayed(m, position, lag, reset_less=True), scorer.rank)),
            top.limit.eq(given),
            self.sweep.payload.group.eq(position[ceil_log2(columns) :]),
            hits.payload.last.eq(query.k == 1),
        ]
        hit_position, hit_rank = from_key(given, len(position))
        m.d.comb += [hits.payload.position.eq(hit_position), hits.payload.rank.eq(hit_rank)]
        settled = delayed(m, step & final, lag + 1)

        with m.FSM():
            with m.State("idle"):
                m.d.comb += [start.ready.eq(1), self.weights.ready.eq(1), top.clear.eq(1)]
                m.d.sync += [query.eq(start.payload), position.eq(0), top.limited.eq(0)]
                with m.If(start.valid):
                    m.next = "ask"
            with m.State("ask"):
                m.d.comb += [self.sweep.valid.eq(1), tally.clear.eq(1)]
                with m.If(self.sweep.ready):
                    m.next = "count"
            with m.State("count"), m.If(self.row_done):
                m.next = "score"
            with m.State("score"):
                m.d.comb += scoring.eq(1)
                with m.If(step):
                    m.d.sync += position.eq(position + 1)
                    with m.If(final):
                        m.next = "settle"
                    with m.Elif(position[: ceil_log2(columns)].all()):
                        m.next = "ask"
            with m.State("settle"):
                m.d.sync += [position.eq(0), place.eq(0)]
                with m.If(settled):
                    m.next = "take"
            with m.State("take"):
                m.d.sync += [given.eq(Array(top.best)[place]), top.limited.eq(1)]
                m.next = "give"
            with m.State("give"):
                m.d.comb += hits.valid.eq(1)
                with m.If(hits.ready):
                    m.d.sync += [query.k.eq(query.k - 1), place.eq(place + 1)]
                    with m.If(hits.payload.last):
                        m.next = "idle"
                    with m.Elif(place == self._depth - 1):
                        m.d.comb += top.clear.eq(1)
                        m.next = "ask"
                    with m.Else():
                        m.next = "take"
        return m

    def _weights_at(self, m: Module, position: Signal, enable: Signal) -> data.View:
        """The weights' RAM: what it held at `position` when `enable` was last high."""
        write, fetched = ram(m, "store", shape=WEIGHTS, depth=self._items, address=position, enable=enable)
        given = self.weights.payload
        m.d.comb += [
            write.en.eq(self.weights.valid & self.weights.ready),
            write.addr.eq(given.position),
            write.data.eq(Cat(given.a, given.b)),
        ]
        return fetched
