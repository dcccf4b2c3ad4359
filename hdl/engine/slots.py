"""The engine proper: commands on vectors that are kept in numbered slots."""

from enum import IntEnum
from typing import Any

from amaranth import Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.machine.isa import SLOTS, Combine
from thinwire.hdl.counting.delay import delayed
from thinwire.hdl.engine.datapath import Datapath
from thinwire.hdl.engine.geometry import Geometry
from thinwire.hdl.engine.lanes import lane_signature
from thinwire.hdl.engine.procedure import Procedure, request_layout, settings_layout
from thinwire.hdl.engine.ram import DualPortRam, RamType, SinglePortRam
from thinwire.hdl.engine.runner import Runner
from thinwire.hdl.engine.words import word_members


class Task(IntEnum):
    ARRANGE = 0
    """Divide the memory into slots for the present n."""
    SELECT = 1
    """Make slot `a` current."""
    CLEAR = 2
    """Clear slot `a`, and make it current."""
    WIPE = 3
    """Clear a vector's worth of memory at `address`."""
    COMBINE = 4
    THIN = 5


def command_layout(geometry: Geometry) -> data.StructLayout:
    """A task, with the fields of the instructions that ask for it. `slot` takes the result."""
    slots = dict.fromkeys(("slot", "a", "b"), range(SLOTS))
    numbers = {"address": geometry.address_bits, "k": geometry.count_bits}
    request = request_layout(geometry.count_bits).members
    return data.StructLayout({"task": Task, **slots, **numbers, "combine": Combine, **request})


class SlotEngine(wiring.Component):
    """Shifts, combines and thins vectors from slot to slot, and counts the ones of each.

    A `command` is acknowledged once it has been carried out, with `failed` if it was a thinning that could
    not meet its target. `settings` must hold still from a clock before. Between commands, `current` is the
    latest result: the narrow port `lanes` may read it or set its bits, and its count follows. With
    `word_port`, so may `words` read or replace it, a word a clock.

    A result is written to a spare vector, which then changes places with the slot's. So it may go to any
    operand's slot, except that of a hetero-thinning's context.
    """

    def __init__(self, geometry: Geometry, ram: RamType = SinglePortRam, *, word_port: bool = False) -> None:
        self._geometry, self._ram, self._word_port = geometry, ram, word_port
        super().__init__(
            {
                "settings": In(settings_layout(geometry.count_bits)),
                "command": In(stream.Signature(command_layout(geometry))),
                "failed": Out(1),
                "current": Out(
                    data.StructLayout({"base": geometry.address_bits, "ones": geometry.count_bits})
                ),
                "last_bit": Out(geometry.count_bits),
                "vector_words": Out(range(geometry.vector_words + 1)),
                "lanes": In(lane_signature(geometry)),
                **(word_members(geometry) if word_port else {}),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        geometry, command, current = self._geometry, self.command.payload, self.current
        m.submodules.datapath = datapath = Datapath(geometry, self._ram, word_port=self._word_port)
        m.submodules.runner = runner = Runner(geometry)
        m.submodules.procedure = procedure = Procedure(bits=geometry.count_bits)
        m.submodules.table = table = DualPortRam(shape=current.shape(), depth=SLOTS)
        context = Signal.like(current, reset_less=True)
        slot = Signal.like(command.slot, reset_less=True)
        thinning, clearing, auto = (
            Signal(name=name, reset_less=True) for name in ("thinning", "clearing", "auto")
        )
        commit = Signal()

        wiring.connect(m, wiring.flipped(self.lanes), datapath.lanes)
        m.d.sync += [
            self.last_bit.eq(self.settings.n - 1),
            self.vector_words.eq(self.last_bit[geometry.word_bits :] + 1),
            thinning.eq(command.task == Task.THIN),
            clearing.eq((command.task == Task.CLEAR) | (command.task == Task.WIPE)),
            auto.eq(command.a == command.b),
            table.write.eq(0),
        ]
        m.d.comb += [
            datapath.last_bit.eq(self.last_bit),
            datapath.start.eq(delayed(m, runner.pass_start)),
            datapath.order.eq(delayed(m, runner.order.as_value(), reset_less=True)),
            runner.pass_done.eq(datapath.done),
            runner.start.eq(procedure.run_start),
            runner.run.a.eq(current.base),
            runner.run.b.eq(context.base),
            runner.run.in_place.eq(clearing),
            runner.returned.eq(table.r_data.base),
            procedure.settings.eq(self.settings),
            *(procedure.request[name].eq(command[name]) for name in procedure.request.shape().members),
            procedure.ones.eq(current.ones),
            procedure.context.eq(context.ones),
            procedure.run_done.eq(runner.done),
            procedure.trial.eq(datapath.ones),
            commit.eq(procedure.commit),
            self.failed.eq(procedure.failed),
            table.r_addr.eq(command.slot),
            table.w_addr.eq(slot),
            table.w_data.eq(current),
        ]
        with m.If(thinning):
            m.d.comb += [runner.run[name].eq(procedure.run[name]) for name in procedure.run.shape().members]
        with m.Elif(clearing):
            m.d.comb += [runner.run.combine.eq(Combine.COPY), runner.run.blank.eq(1)]
        with m.Else():
            m.d.comb += [runner.run[name].eq(command[name]) for name in ("combine", "offset", "wide", "k")]

        request = self.lanes.request
        added = request.valid & request.ready & request.payload.set & request.payload.mirror
        with m.If(added != self.lanes.repeated):
            m.d.sync += [current.ones.eq(current.ones + Mux(self.lanes.repeated, -1, 1)), table.write.eq(1)]
        if self._word_port:
            wiring.connect(m, wiring.flipped(self.words), datapath.words)
            with m.If(self.words.counted):
                m.d.sync += [current.ones.eq(datapath.ones), table.write.eq(1)]

        with m.FSM():
            with m.State("idle"):
                m.d.comb += table.r_addr.eq(command.a)
                with m.If(self.command.valid & ~table.write):
                    m.d.sync += slot.eq(command.slot)
                    m.next = "load a"
            with m.State("load a"):
                m.d.comb += table.r_addr.eq(command.b)
                m.d.sync += current.eq(table.r_data)
                m.next = "load b"
                with m.Switch(command.task):
                    with m.Case(Task.WIPE):
                        m.d.sync += current.base.eq(command.address)
                    with m.Case(Task.SELECT):
                        m.d.comb += self.command.ready.eq(1)
                        m.next = "idle"
                    with m.Case(Task.ARRANGE):
                        m.next = "begin arranging"
            with m.State("load b"):
                m.d.comb += procedure.start.eq(thinning)
                m.d.sync += context.eq(table.r_data)
                with m.If(thinning):
                    m.next = "thin"
                with m.Else():
                    m.next = "launch"
            with m.State("thin"), m.If(procedure.done):
                m.d.comb += self.command.ready.eq(1)
                m.next = "idle"
            with m.State("launch"):
                m.d.comb += runner.start.eq(1)
                m.next = "run"
            with m.State("run"), m.If(runner.done):
                m.d.comb += [self.command.ready.eq(1), commit.eq(~clearing)]
                m.d.sync += [current.ones.eq(0), table.write.eq(command.task == Task.CLEAR)]
                m.next = "idle"

            # The scratch vector comes first, then the spare one, then the slots.
            with m.State("begin arranging"):
                m.d.comb += runner.arrange.eq(1)
                m.d.sync += [current.base.eq(self.vector_words), current.ones.eq(0), slot.eq(-1)]
                m.next = "arrange"
            with m.State("arrange"):
                m.d.sync += [
                    current.base.eq(current.base + self.vector_words),
                    slot.eq(slot + 1),
                    table.write.eq(1),
                ]
                with m.If(slot == SLOTS - 2):
                    m.d.comb += self.command.ready.eq(1)
                    m.next = "idle"

        with m.If(runner.arrange):
            m.d.comb += runner.returned.eq(self.vector_words)
        with m.If(commit):
            m.d.comb += runner.exchange.eq(1)
            m.d.sync += [current.base.eq(runner.spare), current.ones.eq(datapath.ones), table.write.eq(1)]
            with m.If(auto):
                m.d.sync += [context.base.eq(runner.spare), context.ones.eq(datapath.ones)]
        return m
