"""One command at a time, from the slot table to the datapath's passes."""

from enum import IntEnum
from typing import Any

from amaranth import Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.machine.isa import HIDDEN_SLOTS, SLOTS, Combine
from thinwire.hdl.engine.datapath import pass_layout
from thinwire.hdl.engine.geometry import Geometry
from thinwire.hdl.engine.procedure import Procedure, request_layout, settings_layout
from thinwire.hdl.engine.runner import Runner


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


def entry_layout(geometry: Geometry) -> data.StructLayout:
    """What the slot table knows of a vector."""
    return data.StructLayout({"base": geometry.address_bits, "ones": geometry.count_bits})


class Worker(wiring.Component):
    """Carries out a `command`, and acknowledges it when it is done, with `failed` if a thinning has.

    It reads the slot table through `lookup` and, a clock later, `entry`. With `store` it files `current`, its
    latest result, under `slot`. It asks for passes on `order`, and each ends with `pass_done` and its `ones`.
    Between commands, `added`, `repeated` and `recounted` keep the count of `current` up to date.

    ARRANGE first offers each of the engine's own vectors as `current.base`, with `handing`. On `hand`, a
    worker takes `handed` as its spare vector, the spare becomes its `scratch`, and the old one is for the
    next worker.
    """

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        address = geometry.address_bits
        super().__init__(
            {
                **{name: In(1) for name in ("pass_done", "added", "repeated", "recounted", "hand")},
                **{name: Out(1) for name in ("failed", "store", "handing")},
                "settings": In(settings_layout(geometry.count_bits)),
                "vector_words": In(range(geometry.vector_words + 1)),
                "command": In(stream.Signature(command_layout(geometry))),
                "lookup": Out(range(SLOTS)),
                "entry": In(entry_layout(geometry)),
                "slot": Out(range(SLOTS)),
                "current": Out(entry_layout(geometry)),
                "order": Out(stream.Signature(pass_layout(geometry))),
                "ones": In(geometry.count_bits),
                "handed": In(address),
                "scratch": Out(address),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        command, current = self.command.payload, self.current
        m.submodules.runner = runner = Runner(self._geometry)
        m.submodules.procedure = procedure = Procedure(bits=self._geometry.count_bits)
        context = Signal.like(current, reset_less=True)
        thinning, clearing, auto = (
            Signal(name=name, reset_less=True) for name in ("thinning", "clearing", "auto")
        )
        commit = Signal()

        wiring.connect(m, runner.order, wiring.flipped(self.order))
        m.d.sync += [
            thinning.eq(command.task == Task.THIN),
            clearing.eq((command.task == Task.CLEAR) | (command.task == Task.WIPE)),
            auto.eq(command.a == command.b),
            self.store.eq(0),
        ]
        m.d.comb += [
            runner.pass_done.eq(self.pass_done),
            runner.start.eq(procedure.run_start),
            runner.run.a.eq(current.base),
            runner.run.b.eq(context.base),
            runner.run.in_place.eq(clearing),
            runner.exchange.eq(commit),
            runner.arrange.eq(self.hand),
            runner.returned.eq(Mux(self.hand, self.handed, self.entry.base)),
            self.scratch.eq(runner.scratch),
            procedure.settings.eq(self.settings),
            *(procedure.request[name].eq(command[name]) for name in procedure.request.shape().members),
            procedure.ones.eq(current.ones),
            procedure.context.eq(context.ones),
            procedure.run_done.eq(runner.done),
            procedure.trial.eq(self.ones),
            commit.eq(procedure.commit),
            self.failed.eq(procedure.failed),
            self.lookup.eq(command.slot),
        ]
        with m.If(thinning):
            m.d.comb += [runner.run[name].eq(procedure.run[name]) for name in procedure.run.shape().members]
        with m.Elif(clearing):
            m.d.comb += [runner.run.combine.eq(Combine.COPY), runner.run.blank.eq(1)]
        with m.Else():
            m.d.comb += [runner.run[name].eq(command[name]) for name in ("combine", "offset", "wide", "k")]

        with m.If(self.added != self.repeated):
            m.d.sync += [current.ones.eq(current.ones + Mux(self.repeated, -1, 1)), self.store.eq(1)]

        with m.FSM():
            with m.State("idle"):
                m.d.comb += self.lookup.eq(command.a)
                with m.If(self.command.valid & ~self.store):
                    m.d.sync += self.slot.eq(command.slot)
                    m.next = "load a"
            with m.State("load a"):
                m.d.comb += self.lookup.eq(command.b)
                m.d.sync += current.eq(self.entry)
                m.next = "load b"
                with m.Switch(command.task):
                    with m.Case(Task.WIPE):
                        m.d.sync += current.base.eq(command.address)
                    with m.Case(Task.SELECT):
                        m.d.comb += self.command.ready.eq(1)
                        m.next = "idle"
                    with m.Case(Task.ARRANGE):
                        first = -HIDDEN_SLOTS * self._geometry.workers
                        m.d.sync += [current.eq(0), self.slot.eq(first), self.handing.eq(1)]
                        m.next = "arrange"
            with m.State("load b"):
                m.d.comb += procedure.start.eq(thinning)
                m.d.sync += context.eq(self.entry)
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
                m.d.sync += [current.ones.eq(0), self.store.eq(command.task == Task.CLEAR)]
                m.next = "idle"
            with m.State("arrange"):
                m.d.sync += current.base.eq(current.base + self.vector_words)
                m.d.sync += [self.slot.eq(self.slot + 1), self.store.eq(1)]
                with m.If(self.slot == SLOTS - 1):
                    m.d.sync += self.handing.eq(0)
                with m.If((self.slot == SLOTS - 2) & ~self.handing):
                    m.d.comb += self.command.ready.eq(1)
                    m.next = "idle"

        with m.If(commit | self.recounted):
            m.d.sync += [current.ones.eq(self.ones), self.store.eq(1)]
        with m.If(commit):
            m.d.sync += current.base.eq(runner.spare)
            with m.If(auto):
                m.d.sync += [context.base.eq(runner.spare), context.ones.eq(self.ones)]
        return m
