"""Reading a vector round its ring, from any bit on."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from thinwire.hdl.engine.geometry import Geometry
from thinwire.hdl.engine.pipeline import Pipeline


def beat_layout(geometry: Geometry) -> data.StructLayout:
    """What is to become of one word read from memory."""
    return data.StructLayout(
        {
            "valid": 1,
            "first": 1,
            "amount": geometry.word_bits,  # how far to shift it and the word before
            "keep": 1,  # the result is only part of a word: OR it into the next
            "emit": 1,  # the result is the next word of the shifted vector
            "wanted": 1,  # ... and not one that only fills the dilator
            "final": 1,
        }
    )


class RingReader(wiring.Component):
    """The reads that give `z[(i + offset) % n]` for `i` from 0 up, as whole words.

    It reads from the offset to the vector's end, then a word of zeros, then from the vector's start. The
    second lap has a shift of its own, since n need not be whole words, and the word at the seam is the OR
    of both laps' parts. After `start` it gives a `beat` on each `tick`, for the vector and `lead` words more.
    """

    def __init__(self, geometry: Geometry, *, lead: int) -> None:
        self._geometry, self._lead = geometry, lead
        super().__init__(
            {
                "last_bit": In(geometry.count_bits),
                "start": In(1),
                "base": In(geometry.address_bits),
                "offset": In(geometry.count_bits),
                "idle": Out(1),
                "tick": In(1),
                "address": Out(geometry.address_bits),
                "zero": Out(1),
                "beat": Out(beat_layout(geometry)),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        split, beat = self._geometry.word_bits, self.beat
        last_word, last_place = self.last_bit[split:], self.last_bit[:split]
        base = Signal.like(self.base, reset_less=True)
        to_end = Signal(len(last_word), reset_less=True)
        to_final = Signal(len(last_word), reset_less=True)
        filling = Signal(range(self._lead + 1), reset_less=True)
        amount = Signal(split, reset_less=True)
        primed, short = Signal(reset_less=True), Signal(reset_less=True)

        m.d.comb += beat.amount.eq(amount)
        with m.If(beat.emit):
            with m.If(filling != 0):
                m.d.sync += filling.eq(filling - 1)
            with m.Else():
                m.d.comb += [beat.wanted.eq(1), beat.final.eq(to_final == 0)]
                m.d.sync += to_final.eq(to_final - 1)
        with m.If(beat.valid):
            m.d.sync += [self.address.eq(self.address + 1), primed.eq(1)]

        with m.FSM():
            with m.State("idle"):
                m.d.comb += self.idle.eq(1)
                m.d.sync += [
                    base.eq(self.base),
                    self.address.eq(self.base + self.offset[split:]),
                    amount.eq(self.offset[:split]),
                    to_end.eq(last_word - self.offset[split:]),
                    to_final.eq(last_word),
                    filling.eq(self._lead),
                    primed.eq(0),
                    # The shift moves all of the last word's bits into the word before it.
                    short.eq(last_place < self.offset[:split]),
                ]
                with m.If(self.start):
                    m.next = "first lap"
            with m.State("first lap"), m.If(self.tick):
                m.d.comb += [
                    beat.valid.eq(1),
                    beat.first.eq(~primed),
                    beat.keep.eq(short & (to_end == 0)),
                    beat.emit.eq(primed & ~(short & (to_end == 0))),
                ]
                m.d.sync += to_end.eq(to_end - 1)
                with m.If(beat.final):
                    m.next = "idle"
                with m.Elif(to_end == 0):
                    m.next = "seam"
            with m.State("seam"), m.If(self.tick):
                m.d.comb += [beat.valid.eq(1), beat.keep.eq(1), self.zero.eq(1)]
                m.d.sync += [self.address.eq(base), amount.eq(amount + ~last_place)]
                m.next = "second lap"
            with m.State("second lap"), m.If(self.tick):
                m.d.comb += [beat.valid.eq(1), beat.emit.eq(1)]
                with m.If(beat.final):
                    m.next = "idle"
        return m


def rotate(m: Module, pipeline: Pipeline, word: Value, *, step: int) -> Signal:
    """The words of the shifted vector, from a `RingReader`'s. A stage takes `step` bits of the amount."""
    width = len(word)
    before = Signal(width, reset_less=True)
    with m.If(pipeline.tags.valid):
        m.d.sync += before.eq(word)
    window = Cat(before, word)
    for high in range(len(pipeline.tags.amount), 0, -step):
        low = max(high - step, 0)
        shifted = window >> pipeline.tags.amount[low:high].shift_left(low)
        window = pipeline.logic(shifted[: width + (1 << low) - 1], high - low)

    # The word under construction doubles as a register of the pipeline.
    built, kept = Signal(width, reset_less=True), Signal()
    joined = window | Mux(kept, built, 0)
    with m.If(pipeline.tags.valid):
        m.d.sync += [built.eq(joined), kept.eq(pipeline.tags.keep)]
    return pipeline.through(joined, built)
