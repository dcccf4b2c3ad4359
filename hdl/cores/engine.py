"""The accelerator's engine as a core of its own."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.checks import whole
from thinwire.golden.machine import isa
from thinwire.golden.machine.isa import Combine
from thinwire.golden.thinning.schedule import MIN_N
from thinwire.hdl.cores.parts.outbox import outbox
from thinwire.hdl.cores.parts.schedule import JOB, Scheduler
from thinwire.hdl.cores.parts.streams import Framer, words
from thinwire.hdl.counting.delay import delayed
from thinwire.hdl.engine.geometry import MIN_SLOTS, Geometry
from thinwire.hdl.engine.slots import SlotEngine, Task

READS_IN_FLIGHT = 8
FAR_BITS = 1 << 15
"""Longer vectors take so many block RAMs that the way to them needs registers."""


class Engine(wiring.Component):
    """Thins vectors of up to `n` bits, each as it asks. They pass from `i` to `o` in words of `width` bits.

    The `user` of a packet's first word holds its job, in the terms of `Device.thin`:

        bits 0-23 `n`           this vector's length
        bits 24-47 `ones`       the ones to leave. The engine counts the vector's ones and chooses K
        bits 48-71 `k`          or, unless it is 0, exactly so many shifts: up to `Schedule(n).longest(label)`
        bits 72-87 `label`      from 1
        bit 88 `additive`       the mode
        bit 89 `by_count`       with `ones`: stop as in Figure 4B

    Padding is ignored on input and zero on output. A vector is loaded, thinned and sent, each at a word a
    clock, and the next one is loaded while it is sent. A pass covers K below `2 ** (levels + 1)` for an odd
    label, and an eighth of that for an even one. Each doubling beyond takes another.

    `last` ends a packet wherever it comes. Missing words count as zeros and surplus words are skipped, so the
    result is always a whole vector, and the next packet is read properly. Such a result has `user` set on its
    last word. So does that of a thinning that cannot reach its target, and that of a job that makes no sense,
    which passes unchanged. An n out of range counts as the largest.

    `width` is a power of two, and `depth` is the levels of logic between registers.
    """

    def __init__(self, *, n: int, width: int, levels: int = 5, depth: int = 2) -> None:
        self.n, self.width = whole("n", n, MIN_N, isa.MAX_N), whole("width", width, 2)
        self.words = -(-self.n // self.width)
        self._geometry = Geometry(
            max_n=self.n,
            width=self.width,
            words=(isa.HIDDEN_SLOTS + MIN_SLOTS) * self.words,
            lane=min(self.width, 16),
            levels=levels,
            depth=whole("depth", depth, 1),
            far=self.n > FAR_BITS,
        )
        super().__init__({"i": In(words(self.width, user=JOB)), "o": Out(words(self.width, user=1))})

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        geometry = self._geometry
        m.submodules.engine = engine = SlotEngine(geometry, word_port=True)
        m.submodules.scheduler = scheduler = Scheduler(max_n=self.n, bits=geometry.count_bits)
        job, command, port = scheduler.job, engine.command.payload, engine.words
        loading, fault, slot, counted = (
            Signal(name=name) for name in ("loading", "fault", "slot", "counted")
        )
        last_word, offset = engine.last_bit[geometry.word_bits :], Signal.like(scheduler.phase)
        framer = Framer(m, self.i, last_word=last_word, room=loading, fill=True)
        self._load(m, engine, framer)
        sending = self._send(m, port, last_word, fault)

        exact = delayed(m, job.k != 0)
        m.d.sync += offset.eq(scheduler.phase + Mux(exact, scheduler.settings.margin, 0))
        m.d.comb += [
            engine.settings.eq(scheduler.settings),
            *(command[name].eq(slot) for name in ("slot", "a", "b")),
            *(command[name].eq(job[name]) for name in ("k", "additive", "by_count")),
            command.offset.eq(offset),
            command.wide.eq(scheduler.wide),
            command.combine.eq(Mux(job.additive, Combine.AND, Combine.AND_NOT)),
            port.base.eq(engine.current.base),
        ]
        with m.If(port.counted):
            m.d.sync += counted.eq(1)

        def order(task: Value | Task, then: str) -> None:
            m.d.comb += [command.task.eq(task), engine.command.valid.eq(1)]
            with m.If(engine.command.ready):
                m.next = then

        # The scheduler and the engine take this long to pass a new n on.
        settled = delayed(m, scheduler.start, 4)
        with m.FSM():
            with m.State("reset"):
                m.d.comb += scheduler.start.eq(1)
                m.next = "settle"
            with m.State("settle"), m.If(settled):
                m.next = "arrange"
            with m.State("arrange"):
                order(Task.ARRANGE, "select")
            with m.State("select"):
                order(Task.SELECT, "idle")
            with m.State("idle"):
                m.d.sync += [job.eq(self.i.payload.user), counted.eq(0)]
                m.d.comb += [port.seek_write.eq(1), scheduler.start.eq(self.i.valid & ~framer.skipping)]
                with m.If(scheduler.start):
                    m.next = "measure"
            with m.State("measure"), m.If(settled):
                m.d.sync += loading.eq(1)
                m.next = "load"
            with m.State("load"), m.If(framer.step & framer.final):
                m.d.sync += [loading.eq(0), fault.eq(framer.fault)]
                m.next = "wait"
            with m.State("wait"), m.If(counted & scheduler.done & ~sending):
                m.d.sync += fault.eq(fault | scheduler.refused)
                with m.If(scheduler.refused):
                    m.next = "send"
                with m.Else():
                    m.next = "thin"
            with m.State("thin"):
                order(Mux(exact, Task.COMBINE, Task.THIN), "send")
                with m.If(engine.command.ready & engine.failed):
                    m.d.sync += fault.eq(1)
            with m.State("send"):
                m.d.comb += port.seek_read.eq(1)
                m.d.sync += slot.eq(~slot)
                m.next = "select"
        return m

    def _load(self, m: Module, engine: SlotEngine, framer: Framer) -> None:
        """Write the framer's steps to memory, with zeros for padding and for missing words."""
        within, word = Signal(self.width, reset_less=True), Signal(self.width, reset_less=True)
        place = engine.last_bit[: self._geometry.word_bits]
        m.d.sync += [
            within.eq(~(-2 << place)),
            word.eq(Mux(framer.blank, 0, self.i.payload.data)),
            engine.words.write.eq(framer.step),
            engine.words.last.eq(framer.final),
        ]
        m.d.comb += engine.words.w_data.eq(Mux(engine.words.last, word & within, word))

    def _send(self, m: Module, port: Any, last_word: Value, fault: Value) -> Value:
        """Send the vector that `seek_read` finds. Returns whether that still needs the memory."""
        reading, awaited, faulty = Signal(), Signal(), Signal(reset_less=True)
        to_read, to_come = Signal.like(last_word), Signal.like(last_word)
        last = to_come == 0
        payload = Cat(port.r_data, last, last & faulty)
        room = outbox(
            m, self.o, promise=port.read, valid=port.r_valid, payload=payload, in_flight=READS_IN_FLIGHT
        )
        m.d.comb += port.read.eq(reading & room)
        with m.If(port.read):
            m.d.sync += [to_read.eq(to_read - 1), reading.eq(to_read != 0)]
        with m.If(port.r_valid):
            m.d.sync += [to_come.eq(to_come - 1), awaited.eq(~last)]
        with m.If(port.seek_read):
            m.d.sync += [to_read.eq(last_word), to_come.eq(last_word), faulty.eq(fault)]
            m.d.sync += [reading.eq(1), awaited.eq(1)]
        return awaited
