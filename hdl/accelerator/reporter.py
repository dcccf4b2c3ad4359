"""The instructions that answer: with the build's limits, a count, a vector or the hits of a search."""

from typing import Any

from amaranth import Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.machine import isa
from thinwire.golden.machine.isa import Opcode
from thinwire.hdl.accelerator.access import sweep_signature
from thinwire.hdl.accelerator.coding import GapCoder, LaneSplitter
from thinwire.hdl.accelerator.config import Config
from thinwire.hdl.accelerator.decoder import WORD_BITS, fields
from thinwire.hdl.accelerator.replies import Records, record
from thinwire.hdl.search.ranker import Ranker
from thinwire.hdl.search.scanner import Scanner

_INFO, _COUNT, _HIT = range(3)


class Reporter(wiring.Component):
    """Carries out the instruction in `word` while `start` is high, until `done`. The answer comes on `o`.

    It reads the current vector, which has `ones` ones, through `sweep`. A search scans that vector once for
    each `group` of items, from `first_group` on, and hands the rows at its ones to the ranker.
    """

    OPCODES = Opcode.INFO, Opcode.COUNT, Opcode.GET, Opcode.SEARCH

    def __init__(self, config: Config, *, clock: float) -> None:
        self._config, self._clock = config, clock
        self._ranker = Ranker(
            max_n=config.max_n,
            columns=config.lane,
            items=config.items,
            depth=config.hits,
            serial=config.serial,
        )
        super().__init__(
            {
                "start": In(1),
                "done": Out(1),
                "word": In(WORD_BITS),
                "n": In(config.count_bits),
                "ones": In(config.count_bits),
                "cycles": In(isa.INFO_REPLY.widths["cycles"]),
                "vector_words": In(range(config.vector_words + 1)),
                "first_group": In(config.address_bits),
                "group": Out(config.address_bits),
                "sweep": In(sweep_signature(config)),
                "weights": In(stream.Signature(self._ranker.weights.payload.shape())),
                "o": Out(stream.Signature(8)),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        config, sweep = self._config, self.sweep
        get, search = fields(Opcode.GET, self.word), fields(Opcode.SEARCH, self.word)
        m.submodules.ranker = ranker = self._ranker
        m.submodules.scanner = scanner = Scanner(width=config.lane, bits=config.count_bits)
        m.submodules.gaps = gaps = GapCoder(bits=config.count_bits)
        m.submodules.splitter = splitter = LaneSplitter(lane=config.lane)
        m.submodules.records = records = self._records(ranker.hits.payload)
        wiring.connect(m, wiring.flipped(self.weights), ranker.weights)

        dense, searching = Signal(reset_less=True), Signal(reset_less=True)
        m.d.sync += [
            dense.eq((self.ones > self.n[3:]) & (get.opcode == Opcode.GET)),
            searching.eq(get.opcode == Opcode.SEARCH),
        ]
        m.d.comb += [
            sweep.first.eq(Mux(searching, 0, get.first)),
            sweep.count.eq(get.lanes),
            sweep.lanes.ready.eq(Mux(dense, splitter.i.ready, scanner.i.ready)),
            splitter.i.payload.eq(sweep.lanes.payload),
            splitter.i.valid.eq(sweep.lanes.valid & dense),
            scanner.i.payload.eq(sweep.lanes.payload),
            scanner.i.valid.eq(sweep.lanes.valid & ~dense),
            scanner.o.ready.eq(searching | gaps.i.ready),
            gaps.i.payload.eq(scanner.o.payload),
            gaps.i.valid.eq(scanner.o.valid & ~searching),
            sweep.rows.payload.eq(scanner.o.payload),
            sweep.rows.valid.eq(scanner.o.valid & searching),
            ranker.row.eq(sweep.row),
            ranker.row_valid.eq(sweep.row_valid),
            ranker.row_done.eq(sweep.row_done),
            ranker.start.payload.items.eq(search.items),
            ranker.start.payload.k.eq(search.k),
            ranker.start.payload.ones.eq(self.ones),
            ranker.sweep.ready.eq(1),
            records.choice.eq(Mux(searching, _HIT, Mux(get.opcode == Opcode.INFO, _INFO, _COUNT))),
        ]
        with m.If(ranker.sweep.valid):
            group_words = self.vector_words * (config.lane // config.copies)
            m.d.comb += sweep.read.eq(1)
            m.d.sync += self.group.eq(
                Mux(ranker.sweep.payload.group.any(), self.group + group_words, self.first_group)
            )

        def forward(source: Any) -> Any:
            """Pass on a packet's bytes through a register; true as its last is taken."""
            m.d.comb += source.ready.eq(~self.o.valid)
            with m.If(~self.o.valid):
                m.d.sync += [self.o.valid.eq(source.valid), self.o.payload.eq(source.payload.data)]
            return source.valid & source.ready & source.payload.last

        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)
        with m.FSM():
            with m.State("idle"), m.If(self.start):
                with m.If(get.opcode == Opcode.GET):
                    m.next = "form"
                with m.Elif(searching):
                    m.d.comb += ranker.start.valid.eq(1)
                    m.next = "hits"
                with m.Else():
                    m.next = "record"
            with m.State("form"):
                m.d.comb += sweep.read.eq(1)
                m.d.sync += [self.o.valid.eq(1), self.o.payload.eq(Mux(dense, isa.AS_BITS, isa.AS_GAPS))]
                with m.If(dense):
                    m.next = "bits"
                with m.Else():
                    m.next = "gaps"
            with m.State("bits"), m.If(forward(splitter.o)):
                m.next = "finish"
            with m.State("gaps"), m.If(forward(gaps.o)):
                m.next = "finish"
            with m.State("record"):
                m.d.comb += records.send.eq(1)
                with m.If(forward(records.o)):
                    m.next = "finish"
            with m.State("hits"):
                m.d.comb += records.send.eq(ranker.hits.valid)
                with m.If(forward(records.o)):
                    m.d.comb += ranker.hits.ready.eq(1)
                    with m.If(ranker.hits.payload.last):
                        m.next = "finish"
            with m.State("finish"), m.If(~self.o.valid):
                m.d.comb += self.done.eq(1)
                m.next = "idle"
        return m

    def _records(self, hit: Any) -> Records:
        name = int.from_bytes(self._config.name.encode(), "little")
        info = {**self._config.limits(self._clock)._asdict(), "name": name, "cycles": self.cycles}
        return Records(
            [
                record(isa.INFO_REPLY, info),
                record(isa.COUNT_REPLY, {"ones": self.ones}),
                record(isa.HIT_REPLY, {"position": hit.position, "rank": hit.rank}),
            ]
        )
