"""The processor, which runs programs of `thinwire.golden.machine.isa` one instruction at a time."""

from typing import Any

from amaranth import Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.machine.isa import INFO_REPLY, Opcode, Register, Status
from thinwire.golden.thinning.schedule import MIN_N
from thinwire.hdl.accelerator.access import Access
from thinwire.hdl.accelerator.config import Config
from thinwire.hdl.accelerator.decoder import Decoder, fields
from thinwire.hdl.accelerator.loader import Loader
from thinwire.hdl.accelerator.reporter import Reporter
from thinwire.hdl.accelerator.validity import invalid
from thinwire.hdl.counting.delay import delayed
from thinwire.hdl.engine.procedure import settings_layout
from thinwire.hdl.engine.ram import RamType, SinglePortRam
from thinwire.hdl.engine.slots import SlotEngine, Task
from thinwire.hdl.link import Packet

_TASKS = {
    Task.CLEAR: (Opcode.OPEN, Opcode.ATOM),
    Task.SELECT: (Opcode.COUNT, Opcode.GET, Opcode.SEARCH),
    Task.WIPE: (Opcode.WIPE,),
    Task.COMBINE: (Opcode.OR, Opcode.SHIFT, Opcode.DILATE),
    Task.THIN: (Opcode.THIN,),
    Task.ARRANGE: (Opcode.SET,),
}


class Processor(wiring.Component):
    """Answers each program on `i` with a packet on `o`: what its instructions report, and then a `Status`.

    An instruction has up to two parts: a task for the engine, and then loading or reporting. One that is
    invalid or fails ends its program, with a pulse on `error`.
    """

    def __init__(self, config: Config, *, clock: float, ram: RamType = SinglePortRam) -> None:
        self._config, self._clock, self._ram = config, clock, ram
        packets = stream.Signature(Packet)
        super().__init__({"i": In(packets), "o": Out(packets), "busy": Out(1), "error": Out(1)})

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        config = self._config
        m.submodules.decoder = decoder = Decoder()
        m.submodules.engine = engine = SlotEngine(config, self._ram)
        m.submodules.access = access = Access(config)
        m.submodules.loader = loader = Loader(config)
        m.submodules.reporter = reporter = Reporter(config, clock=self._clock)
        wiring.connect(m, wiring.flipped(self.i), decoder.i)
        wiring.connect(m, decoder.data, loader.data)
        wiring.connect(m, loader.ones, access.ones)
        wiring.connect(m, loader.weights, reporter.weights)
        wiring.connect(m, access.lanes, engine.lanes)
        wiring.connect(m, access.sweep, reporter.sweep)

        settings = settings_layout(config.count_bits).members
        layout = data.StructLayout({**settings, "atom_ones": config.count_bits, "group": config.address_bits})
        registers = Signal(layout, init={"n": MIN_N})
        m.d.comb += [
            *(engine.settings[name].eq(registers[name]) for name in settings),
            access.vector.eq(engine.current.base),
            access.group.eq(Mux(reporter.start, reporter.group, registers.group)),
            access.to_items.eq(loader.to_items),
            access.column.eq(loader.column),
            loader.word.eq(decoder.word),
            loader.ended.eq(decoder.ended),
            loader.last_bit.eq(engine.last_bit),
            loader.wanting.eq(engine.current.ones != registers.atom_ones),
            loader.settled.eq(access.settled),
            reporter.word.eq(decoder.word),
            reporter.n.eq(registers.n),
            reporter.ones.eq(engine.current.ones),
            reporter.first_group.eq(registers.group),
            reporter.vector_words.eq(engine.vector_words),
        ]
        _describe_task(m, decoder, engine.command.payload)
        self._sequence(m, decoder, engine, loader, reporter, registers)

        opcode = fields(Opcode.INFO, decoder.word).opcode
        cycles = Signal(INFO_REPLY.widths["cycles"])
        with m.If(self.busy & (self.o.ready | ~self.o.valid) & ~(reporter.start & (opcode == Opcode.INFO))):
            m.d.sync += cycles.eq(cycles + 1)
        m.d.comb += reporter.cycles.eq(cycles)
        return m

    def _sequence(
        self,
        m: Module,
        decoder: Decoder,
        engine: SlotEngine,
        loader: Loader,
        reporter: Reporter,
        registers: Any,
    ) -> None:
        setting = fields(Opcode.SET, decoder.word)
        opcode = setting.opcode
        refused = invalid(m, self._config, decoder.word, registers, loader.is_open)
        status = Signal(Status)
        sets = delayed(m, opcode == Opcode.SET)
        arranges = delayed(m, setting.register == Register.N)
        has_task = delayed(m, opcode.matches(*(member for members in _TASKS.values() for member in members)))
        loads = delayed(m, opcode.matches(*Loader.OPCODES))
        reports = delayed(m, opcode.matches(*Reporter.OPCODES))

        def finish() -> None:
            with m.If(decoder.ended):
                m.next = "status"
            with m.Else():
                m.next = "fetch"

        def fail(cause: Status) -> None:
            m.d.sync += status.eq(cause)
            m.next = "skip"

        def second_part() -> None:
            with m.If(loads):
                m.next = "load"
            with m.Elif(reports):
                m.next = "report"
            with m.Else():
                finish()

        failing = status != Status.OK
        with m.If(engine.failed):
            m.d.sync += status.eq(Status.CANNOT_THIN)
        m.d.comb += self.busy.eq(1)
        with m.FSM():
            with m.State("fetch"):
                m.d.comb += [decoder.fetch.eq(1), self.busy.eq(self.i.valid)]
                with m.If(decoder.broken):
                    fail(Status.INVALID)
                with m.Elif(decoder.fetched):
                    m.next = "decode"
            with m.State("decode"):
                m.d.comb += loader.close.eq(~opcode.matches(Opcode.GAPS, Opcode.BITS))
                with m.If(opcode.matches(Opcode.THIN, Opcode.OR) & ~failing):
                    m.next = "task"
                with m.Else():
                    m.next = "check"
            with m.State("check"):
                m.next = "dispatch"
            with m.State("dispatch"), m.If(engine.idle):
                with m.If(failing):
                    m.next = "skip"
                with m.Elif(refused):
                    fail(Status.INVALID)
                with m.Elif(sets):
                    with m.Switch(setting.register):
                        for register in Register:
                            with m.Case(register):
                                m.d.sync += registers[register.name.lower()].eq(setting.value)
                    with m.If(arranges):
                        m.next = "task"
                    with m.Else():
                        finish()
                with m.Elif(has_task):
                    m.next = "task"
                with m.Else():
                    second_part()
            with m.State("task"):
                m.d.comb += engine.command.valid.eq(1)
                with m.If(engine.command.ready):
                    second_part()
            with m.State("load"):
                m.d.comb += loader.start.eq(1)
                with m.If(loader.done & loader.failed):
                    fail(Status.INVALID)
                with m.Elif(loader.done):
                    finish()
            with m.State("report"):
                m.d.comb += [
                    reporter.start.eq(1),
                    self.o.valid.eq(reporter.o.valid),
                    self.o.payload.data.eq(reporter.o.payload),
                    reporter.o.ready.eq(self.o.ready),
                ]
                with m.If(reporter.done):
                    finish()
            with m.State("skip"):
                m.d.comb += decoder.skip.eq(1)
                with m.If(decoder.ended):
                    m.next = "status"
            with m.State("status"), m.If(engine.idle):
                m.d.comb += [self.o.valid.eq(1), self.o.payload.data.eq(status), self.o.payload.last.eq(1)]
                with m.If(self.o.ready):
                    m.d.comb += [decoder.next_program.eq(1), self.error.eq(failing)]
                    m.d.sync += status.eq(Status.OK)
                    m.next = "fetch"


def _describe_task(m: Module, decoder: Decoder, command: data.View) -> None:
    run, thin = fields(Opcode.DILATE, decoder.word), fields(Opcode.THIN, decoder.word)
    task = Signal(Task, reset_less=True)
    with m.Switch(run.opcode):
        for kind, opcodes in _TASKS.items():
            with m.Case(*opcodes):
                m.d.sync += task.eq(kind)
    m.d.comb += [
        command.task.eq(task),
        command.a.eq(Mux((task == Task.CLEAR) | (task == Task.SELECT), run.slot, run.a)),
        *(command[name].eq(run[name]) for name in ("slot", "b", "offset", "wide", "combine", "k")),
        *(command[name].eq(thin[name]) for name in ("additive", "by_count")),
        command.address.eq(fields(Opcode.WIPE, decoder.word).address),
    ]
