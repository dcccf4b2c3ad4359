"""The optional wide port of the engine's memory, which writes and reads whole vectors a word a clock."""

from typing import Any

from amaranth import Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.errors import InputError
from thinwire.hdl.counting.counter import BitCounter
from thinwire.hdl.counting.delay import delayed
from thinwire.hdl.engine.geometry import Geometry
from thinwire.hdl.engine.ram import Banks


def word_members(geometry: Geometry) -> dict[str, Any]:
    """The port `words`, for use between passes. It can write one vector while it reads another.

    `seek_write` and `seek_read` go to the word `base`, and each later `write` or `read` moves on by a word.
    The padding that is written must be zero. Once the `last` word's ones have been counted, `counted` pulses.
    Replies come with `r_valid`, and cannot be stalled.
    """
    if not geometry.mirrored:
        raise InputError("the word port needs a mirrored memory")
    strobes = {name: Out(1) for name in ("seek_write", "write", "last", "seek_read", "read")}
    asked = {"base": Out(geometry.address_bits), "w_data": Out(geometry.width), **strobes}
    answered = {"counted": In(1), "r_valid": In(1), "r_data": In(geometry.width)}
    return {"words": In(wiring.Signature(asked | answered))}


def serve_words(
    m: Module, words: Any, banks: Banks, counter: BitCounter, *, a_addr: Signal, pass_start: Value
) -> None:
    """Lend the port a pass's own addresses and counter. These statements override those of the pass."""
    loaded = Signal()
    m.d.comb += [
        words.counted.eq(loaded & counter.done),
        words.r_valid.eq(delayed(m, words.read, banks.latency)),
        words.r_data.eq(banks.a_data),
    ]
    with m.If(words.write):
        m.d.comb += [banks.w_data.eq(words.w_data), banks.write.eq(-1)]
        m.d.comb += [counter.valid.eq(1), counter.last.eq(words.last)]
        m.d.sync += [banks.w_addr.eq(banks.w_addr + 1), loaded.eq(1)]
    with m.If(words.read):
        m.d.comb += banks.a_addr.eq(a_addr)
        m.d.sync += a_addr.eq(a_addr + 1)
    with m.If(words.seek_write):
        m.d.sync += banks.w_addr.eq(words.base)
    with m.If(words.seek_read):
        m.d.sync += a_addr.eq(words.base)
    with m.If(pass_start):
        m.d.sync += loaded.eq(0)
