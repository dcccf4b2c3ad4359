"""Two workers on one datapath. While one thins, the other chooses its K, so the datapath never waits."""

from collections.abc import Sequence
from typing import Any

from amaranth import Array, Cat, Module, Signal, Value

from thinwire.hdl.engine.datapath import Datapath
from thinwire.hdl.engine.worker import Task, Worker


def share_commands(m: Module, command: Any, workers: Sequence[Worker]) -> Value:
    """Hand a thinning to a free worker at once, unless it must follow the other's. Returns whether both rest.

    Any other command waits for both, goes to the first, and is acknowledged when it is done.
    """
    new = command.payload
    busy = Cat(worker.command.valid for worker in workers)
    thinning = new.task == Task.THIN
    in_the_way = Cat(worker.command.valid & _depends(new, worker.command.payload) for worker in workers)
    take, awaiting = Signal(len(workers)), Signal()
    m.d.sync += take.eq(0)
    with m.If(command.valid & ~take.any() & ~awaiting):
        with m.If(~busy.any() | thinning & ~in_the_way.any()):
            m.d.sync += take.eq(Cat(~busy[0], busy[0] & ~busy[1]))
    for worker, taking in zip(workers, take, strict=True):
        with m.If(taking):
            m.d.sync += [worker.command.payload.eq(new), worker.command.valid.eq(1), awaiting.eq(~thinning)]
        with m.If(worker.command.ready):
            m.d.sync += [worker.command.valid.eq(0)]
    finished = Signal()
    m.d.sync += finished.eq(awaiting & workers[0].command.ready)
    with m.If(finished):
        m.d.sync += awaiting.eq(0)
    m.d.comb += command.ready.eq(take.any() & thinning | finished)
    return ~busy.any()


def _depends(new: Any, old: Any) -> Value:
    """Whether either command writes a slot that the other uses."""
    reads_result = (new.a == old.slot) | (new.b == old.slot)
    return reads_result | (new.slot == old.slot) | (new.slot == old.a) | (new.slot == old.b)


def share_passes(m: Module, datapath: Datapath, workers: Sequence[Worker]) -> None:
    """Take the workers' passes in turn, and tell each a clock after its own is done."""
    orders = Array(worker.order for worker in workers)
    turn, oldest, flying = Signal(), Signal(), Signal(len(workers))
    taken = datapath.order.valid & datapath.order.ready
    with m.If(~datapath.order.valid):
        m.d.sync += [
            datapath.order.payload.eq(orders[turn].payload),
            datapath.order.valid.eq(orders[turn].valid),
        ]
        with m.If(~orders[turn].valid):
            m.d.sync += turn.eq(~turn)
    with m.Elif(taken):
        m.d.sync += [datapath.order.valid.eq(0), turn.eq(~turn)]
    for index, worker in enumerate(workers):
        ended = datapath.done & (oldest == index)
        m.d.comb += worker.order.ready.eq(taken & (turn == index))
        m.d.sync += [
            worker.pass_done.eq(ended),
            flying[index].eq(worker.order.ready | flying[index] & ~ended),
        ]
    with m.If(datapath.done):
        m.d.sync += oldest.eq(~oldest)
    with m.Elif(~flying.any()):
        m.d.sync += oldest.eq(turn)
