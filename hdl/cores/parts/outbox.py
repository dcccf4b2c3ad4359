"""The end of a pipeline that cannot be stalled."""

from typing import Any

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import memory
from amaranth.utils import ceil_log2


def outbox(m: Module, o: Any, *, promise: Value, valid: Value, payload: Value, in_flight: int) -> Signal:
    """Queue each `valid` payload for the stream `o`, which shows it two clocks later.

    Each payload is announced by a `promise`, which may come only while the returned signal is high. It stays
    high for an `o` that is always ready, if no more than `in_flight` promises ever wait for their payloads.
    """
    bits = ceil_log2(in_flight + 4)
    m.submodules.outbox = cells = memory.Memory(shape=len(payload), depth=1 << bits, init=[])
    write, read = cells.write_port(), cells.read_port(domain="comb")
    written, sent, following = Signal(bits), Signal(bits), Signal(bits, init=1)
    # Counting a promise a clock late keeps the handshakes off the adder. The limit leaves room for that.
    owed, promised, freed, room = Signal(bits + 1), Signal(), Signal(), Signal(init=1)
    waiting, free = Signal(), o.ready | ~o.valid
    m.d.comb += [write.addr.eq(written), write.data.eq(payload), write.en.eq(valid), read.addr.eq(sent)]
    m.d.sync += [
        promised.eq(promise),
        freed.eq(waiting & free),
        owed.eq(owed + Mux(promised == freed, 0, Mux(promised, 1, -1))),
        room.eq(owed < (1 << bits) - 2),
    ]
    with m.If(free):
        held = Signal(len(payload), reset_less=True)
        m.d.sync += [o.valid.eq(waiting), held.eq(read.data)]
    with m.If(free & waiting):
        m.d.sync += [sent.eq(following), following.eq(following + 1), waiting.eq(following != written)]
    with m.If(valid):
        m.d.sync += [written.eq(written + 1), waiting.eq(1)]
    m.d.comb += o.payload.eq(held)
    return room
