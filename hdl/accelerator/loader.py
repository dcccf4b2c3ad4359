"""The instructions that put ones into a slot or an item."""

from typing import Any

from amaranth import Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.machine.isa import Opcode
from thinwire.hdl.accelerator.atoms import Draws
from thinwire.hdl.accelerator.coding import Unpacker
from thinwire.hdl.accelerator.config import Config
from thinwire.hdl.accelerator.decoder import WORD_BITS, fields
from thinwire.hdl.counting.delay import delayed
from thinwire.hdl.engine.pipeline import staged
from thinwire.hdl.search.scorer import WEIGHTS


class Loader(wiring.Component):
    """Carries out the instruction in `word` while `start` is high, until `done`.

    OPEN and ITEM say where the ones of the GAPS and BITS that follow are to go, until `close`. Their bytes
    come from `data`; it has `failed` if the program has `ended` too soon, or a one is past `last_bit`.
    ATOM sets draws for as long as the slot is `wanting` ones. `settled` says that all have been set.
    """

    OPCODES = Opcode.OPEN, Opcode.ITEM, Opcode.GAPS, Opcode.BITS, Opcode.ATOM

    def __init__(self, config: Config) -> None:
        self._bits, self._depth = config.count_bits, config.depth
        weights = data.StructLayout({"position": range(config.items), **WEIGHTS.members})
        super().__init__(
            {
                **{name: In(1) for name in ("start", "close", "ended", "wanting", "settled")},
                **{name: Out(1) for name in ("done", "failed", "is_open", "to_items")},
                "word": In(WORD_BITS),
                "last_bit": In(self._bits),
                "data": In(stream.Signature(8)),
                "ones": Out(stream.Signature(self._bits)),
                "column": Out(config.lane_bits),
                "weights": Out(stream.Signature(weights)),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.draws = draws = Draws(bits=self._bits)
        m.submodules.unpacker = unpacker = Unpacker(bits=self._bits)
        gaps, item = fields(Opcode.GAPS, self.word), fields(Opcode.ITEM, self.word)
        left = Signal.like(gaps.length, reset_less=True)
        place = Signal.like(self.ones.payload, reset_less=True)
        offered, advancing = Signal(), Signal()
        taken = self.ones.valid & self.ones.ready
        wanting, settled = staged(m, self.wanting, self._depth), staged(m, self.settled, self._depth)
        drawing = delayed(m, gaps.opcode == Opcode.ATOM, reset_less=True)
        m.d.sync += unpacker.as_bits.eq(gaps.opcode == Opcode.BITS)
        m.d.comb += [
            draws.key.eq(fields(Opcode.ATOM, self.word).key),
            draws.last_bit.eq(self.last_bit),
            unpacker.i.payload.eq(self.data.payload),
            # A pipelined engine takes several clocks to set a bit, so nothing is gained by hurrying.
            advancing.eq(~offered if self._depth else ~offered | taken),
            unpacker.o.ready.eq(advancing),
            draws.o.ready.eq(advancing),
            self.ones.payload.eq(place),
            self.ones.valid.eq(offered & (wanting | ~draws.run)),
            *(self.weights.payload[name].eq(item[name]) for name in ("position", "a", "b")),
        ]
        with m.If(taken):
            m.d.sync += offered.eq(0)
        with m.If(advancing):
            source = Mux(drawing, draws.o.payload, unpacker.o.payload)
            inside = source <= self.last_bit
            m.d.sync += [
                place.eq(source),
                offered.eq((draws.run & draws.o.valid | unpacker.o.valid) & inside),
            ]
            with m.If(unpacker.o.valid & ~inside):
                m.d.sync += self.failed.eq(1)
        with m.If(self.close):
            m.d.sync += [self.is_open.eq(0), self.to_items.eq(0)]

        with m.FSM():
            with m.State("idle"), m.If(self.start):
                m.d.sync += [left.eq(gaps.length), self.failed.eq(0)]
                with m.If(gaps.opcode == Opcode.ATOM):
                    m.next = "draw"
                with m.Elif(gaps.opcode.matches(Opcode.GAPS, Opcode.BITS)):
                    m.next = "unpack"
                with m.Else():
                    m.d.comb += [unpacker.rewind.eq(1), self.weights.valid.eq(gaps.opcode == Opcode.ITEM)]
                    m.d.sync += [self.is_open.eq(1), self.to_items.eq(self.weights.valid)]
                    m.d.sync += self.column.eq(item.position)
                    m.next = "finish"
            with m.State("draw"):
                m.d.comb += draws.run.eq(1)
                with m.If(~wanting & settled):
                    m.d.sync += offered.eq(0)
                    m.next = "finish"
            with m.State("unpack"):
                with m.If(left == 0):
                    m.next = "finish"
                with m.Elif(self.ended):
                    m.d.sync += self.failed.eq(1)
                    m.next = "finish"
                with m.Else():
                    m.d.comb += [unpacker.i.valid.eq(self.data.valid), self.data.ready.eq(unpacker.i.ready)]
                    with m.If(self.data.valid & self.data.ready):
                        m.d.sync += left.eq(left - 1)
            with m.State("finish"), m.If(~unpacker.o.valid & ~offered & self.settled):
                m.d.comb += self.done.eq(1)
                m.next = "idle"
        return m
