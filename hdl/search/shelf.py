"""Some of the search core's items, with the logic that counts, scores and sorts them."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.memories.scoring import WEIGHT_BITS
from thinwire.hdl.counting.delay import delayed
from thinwire.hdl.memory import ram
from thinwire.hdl.search.bank import access
from thinwire.hdl.search.scorer import WEIGHTS, Scorer
from thinwire.hdl.search.tally import Tally
from thinwire.hdl.search.topk import TopK, to_key

READ_LATENCY = 2  # from an access to its row at the tally


class Shelf(wiring.Component):
    """Holds the items at `positions`, transposed in `banks` memories, and finds their best `k`.

    Block RAM cannot write one bit of a row, so an item is stored by reading every row and writing it back
    moved up a column, with the new bit in column 0. `open` ends the previous item; with `add` it begins one
    here, with its `weights`, and the `reads` that come while `storing` are then its rows. `forget` drops
    all items.

    `clear` ends the tally a clock later. If `score` comes with it, the items are scored, one a clock, against
    `ones`, which must be steady from two clocks later. `best` and `used` are complete `latency` clocks after
    `score`, and `collect` then empties them.
    """

    def __init__(
        self, *, positions: range, position_bits: int, bits: int, banks: int, rows: int, k: int
    ) -> None:
        columns = len(positions)
        self._positions, self._position_bits, self._rows = positions, position_bits, rows
        key_bits, depth = position_bits + bits + WEIGHT_BITS + 1, min(k, columns)
        self._tally = Tally(columns=columns, bits=bits, banks=banks, buffered=True)
        self._scorer = Scorer(bits=bits)
        self._top = TopK(bits=key_bits, depth=depth)
        self.latency = 1 + columns + self._scorer.latency + self._top.latency
        super().__init__(
            {
                "reads": In(access(rows)).array(banks),
                "storing": In(1),
                "forget": In(1),
                "open": In(1),
                "add": In(1),
                "weights": In(WEIGHTS),
                "full": Out(1),
                "clear": In(1),
                "score": In(1),
                "ones": In(bits),
                "collect": In(1),
                "best": Out(data.ArrayLayout(key_bits, depth)),
                "used": Out(depth),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        columns = len(self._positions)
        m.submodules.tally = tally = self._tally
        m.submodules.scorer = scorer = self._scorer
        m.submodules.top = top = self._top

        count, chosen = Signal(range(columns + 1)), Signal()
        item, live = Signal(range(columns), reset_less=True), Signal()
        write, weights = ram(m, "weights", shape=WEIGHTS, depth=columns, address=item)
        m.d.comb += [write.addr.eq(count), write.data.eq(self.weights), write.en.eq(self.open & self.add)]
        with m.If(self.forget):
            m.d.sync += [count.eq(0), self.full.eq(0)]
        with m.Elif(self.open):
            m.d.sync += chosen.eq(self.add)
            with m.If(self.add):
                m.d.sync += [count.eq(count + 1), self.full.eq(count == columns - 1)]
        writing = delayed(m, delayed(m, self.storing) & chosen)

        # Column 0 holds the newest item, so scoring goes down from the highest position.
        m.d.sync += [
            item.eq(Mux(self.score, count, item) - 1),
            live.eq(Mux(self.score, count != 0, live & (item != 0))),
        ]
        position = Signal(self._position_bits, reset_less=True)
        m.d.sync += position.eq(delayed(m, item, scorer.latency, reset_less=True) + self._positions.start)
        # Synthesis would merge the shelves' copies of this register into one that drives thousands of cells.
        clear = Signal(init=1, attrs={"keep": 1})
        m.d.sync += clear.eq(self.clear)
        m.d.comb += [
            tally.rows.eq(Cat(self._bank(m, index, writing) for index in range(len(self.reads)))),
            tally.clear.eq(clear),
            tally.shift.eq(1),
            scorer.valid.eq(delayed(m, live)),
            scorer.overlap.eq(tally.count),
            scorer.ones.eq(self.ones),
            scorer.weights.eq(weights),
            top.valid.eq(scorer.done),
            top.key.eq(to_key(position, scorer.rank)),
            top.clear.eq(self.collect),
            self.best.eq(top.best),
            self.used.eq(top.used),
        ]
        return m

    def _bank(self, m: Module, index: int, writing: Value) -> Value:
        """The row that a bank has read, or zeros."""
        asked = self.reads[index]
        write, fetched = ram(
            m, f"bank{index}", shape=len(self._positions), depth=self._rows, address=asked.row
        )
        row = delayed(m, Mux(delayed(m, asked.valid), fetched, 0), reset_less=True)
        m.d.comb += [
            write.addr.eq(delayed(m, asked.row, READ_LATENCY, reset_less=True)),
            write.data.eq(Cat(delayed(m, asked.bit, READ_LATENCY, reset_less=True), row)),
            write.en.eq(writing),
        ]
        return row
