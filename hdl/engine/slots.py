"""The engine proper: commands on vectors that are kept in numbered slots."""

from typing import Any

from amaranth import Cat, Module
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.machine.isa import SLOTS
from thinwire.hdl import memory
from thinwire.hdl.engine.datapath import Datapath
from thinwire.hdl.engine.geometry import Geometry
from thinwire.hdl.engine.lanes import lane_signature
from thinwire.hdl.engine.pipeline import staged
from thinwire.hdl.engine.procedure import settings_layout
from thinwire.hdl.engine.ram import RamType, SinglePortRam
from thinwire.hdl.engine.sharing import share_commands, share_passes
from thinwire.hdl.engine.words import word_members
from thinwire.hdl.engine.worker import Task, Worker, command_layout, entry_layout

__all__ = ["SlotEngine", "Task"]


class SlotEngine(wiring.Component):
    """Shifts, combines and thins vectors from slot to slot, and counts the ones of each.

    A `command` is acknowledged once it has been carried out, with `failed` if it was a thinning that could
    not meet its target. `settings` must hold still from a clock before. Between commands, `current` is the
    latest result: the narrow port `lanes` may read it or set its bits, and its count follows. With
    `word_port`, so may `words` read or replace it, a word a clock.

    With two workers, a thinning is acknowledged as soon as it is begun, and may overlap with the next.
    `failed` then pulses later, and `settings` must hold still until `idle`.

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
                "idle": Out(1),
                "current": Out(entry_layout(geometry)),
                "last_bit": Out(geometry.count_bits),
                "vector_words": Out(range(geometry.vector_words + 1)),
                "lanes": In(lane_signature(geometry)),
                **(word_members(geometry) if word_port else {}),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        geometry = self._geometry
        m.submodules.datapath = datapath = Datapath(geometry, self._ram, word_port=self._word_port)
        table = memory.table(m, "table", shape=entry_layout(geometry), depth=SLOTS)
        workers = [Worker(geometry) for _ in range(geometry.workers)]
        first = workers[0]
        handed, ones = first.current.base, staged(m, datapath.ones, len(workers) - 1)
        for index, worker in enumerate(workers):
            m.submodules[f"worker{index}"] = worker
            store = table.write_port()
            m.d.comb += [
                worker.settings.eq(self.settings),
                worker.vector_words.eq(self.vector_words),
                worker.entry.eq(memory.fetch(m, table, worker.lookup)),
                store.addr.eq(worker.slot),
                store.data.eq(worker.current),
                store.en.eq(worker.store),
                worker.ones.eq(ones),
                worker.hand.eq(first.handing),
                worker.handed.eq(handed),
            ]
            handed = worker.scratch
        if len(workers) == 1:
            wiring.connect(m, wiring.flipped(self.command), first.command)
            wiring.connect(m, first.order, datapath.order)
            m.d.comb += [first.pass_done.eq(datapath.done), self.idle.eq(1)]
        else:
            m.d.comb += self.idle.eq(share_commands(m, self.command, workers))
            share_passes(m, datapath, workers)

        wiring.connect(m, wiring.flipped(self.lanes), datapath.lanes)
        request = self.lanes.request
        m.d.sync += [
            self.last_bit.eq(self.settings.n - 1),
            self.vector_words.eq(self.last_bit[geometry.word_bits :] + 1),
        ]
        m.d.comb += [
            datapath.last_bit.eq(self.last_bit),
            self.current.eq(first.current),
            self.failed.eq(Cat(worker.failed for worker in workers).any()),
            first.added.eq(request.valid & request.ready & request.payload.set & request.payload.mirror),
            first.repeated.eq(self.lanes.repeated),
        ]
        if self._word_port:
            wiring.connect(m, wiring.flipped(self.words), datapath.words)
            counted = staged(m, datapath.words.counted, len(workers) - 1)
            m.d.comb += [self.words.counted.eq(counted), first.recounted.eq(counted)]
        return m
