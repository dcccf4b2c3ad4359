"""One pass over a vector: rotate, dilate, combine, write and count. Also single lanes and bits."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.machine.isa import Combine
from thinwire.hdl.counting.counter import BitCounter
from thinwire.hdl.engine import dilator
from thinwire.hdl.engine.geometry import Geometry
from thinwire.hdl.engine.lanes import lane_signature, read_lanes
from thinwire.hdl.engine.pipeline import Pipeline, staged
from thinwire.hdl.engine.ram import Banks, RamType, SinglePortRam
from thinwire.hdl.engine.ring import RingReader, rotate
from thinwire.hdl.engine.words import serve_words, word_members

_GROUP = 32


def pass_layout(geometry: Geometry) -> data.StructLayout:
    """`result = a combine dilate(shift(b, offset))`, with all three given by address.

    `length` is K times the stride, below `geometry.reach`. With `blank`, `b` counts as empty.
    """
    address = geometry.address_bits
    return data.StructLayout(
        {
            "combine": Combine,
            "blank": 1,
            "a": address,
            "b": address,
            "result": address,
            "offset": geometry.count_bits,
            "wide": 1,
            "length": range(geometry.reach),
        }
    )


class Datapath(wiring.Component):
    """The memory and all the logic that is a word wide.

    A pass begins when its `order` is offered, and ends with a pulse on `done`, when `ones` is the result's
    count. It takes a clock for each word (three unless mirrored) and a latency that K does not change.
    `result` may be `a`, but not `b`. The order is acknowledged once each stage has taken its part, and the
    next pass can then follow on the heels of this one. Passes and the narrow port `lanes` share the memory,
    and must take turns.
    """

    def __init__(self, geometry: Geometry, ram: RamType = SinglePortRam, *, word_port: bool = False) -> None:
        self._geometry, self._ram = geometry, ram
        super().__init__(
            {
                "last_bit": In(geometry.count_bits),
                "order": In(stream.Signature(pass_layout(geometry))),
                "done": Out(1),
                "ones": Out(geometry.count_bits),
                "lanes": In(lane_signature(geometry)),
                **(word_members(geometry) if word_port else {}),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        geometry, depth, order = self._geometry, self._geometry.depth, self.order.payload
        request = self.lanes.request
        m.submodules.banks = banks = Banks(geometry, self._ram)
        m.submodules.ring = ring = RingReader(geometry, lead=dilator.lead(geometry))

        # Setting a bit is a pass over one word, with an empty `b` but for that bit.
        combine, blank = Signal(Combine, reset_less=True), Signal(reset_less=True)
        a_addr, place = Signal.like(order.a, reset_less=True), Signal(geometry.word_bits, reset_less=True)
        setting, copies = Signal(reset_less=True), Signal(geometry.copies, reset_less=True)
        switches = staged(m, dilator.switches(geometry, order.length, order.wide), geometry.far)
        accepted = request.valid & request.ready
        lane_addr = Signal.like(a_addr)
        m.d.comb += lane_addr.eq(request.payload.base + request.payload.place[geometry.word_bits :])

        wide = Pipeline(m, ring.beat, depth=depth, gated=geometry.width <= 256)
        wide.wait(banks.latency)
        dilated = rotate(m, wide, banks.b_data, step=depth or geometry.word_bits)
        dilated = wide.flush(dilator.dilate(m, wide, geometry, dilated, switches))
        # On one port, `b` is read, `a` is read and the result is written on different clocks of the three.
        wide.wait(0 if geometry.mirrored else (1 - wide.latency) % 3)
        trimming = wide.history[-2] if depth else wide.tags
        edge = Mux(setting, place, self.last_bit[: len(place)])
        mask = staged(m, _trimmed(m, dilated, edge, trimming.final, blank, setting, depth), depth)
        wide.wait(1 if depth else 0)

        a = read_lanes(m, geometry, self.lanes, banks, place)
        reading = wide.history[-1 - a.latency]
        writing, written = Signal(), Signal()
        m.d["sync" if depth else "comb"] += [
            writing.eq(wide.tags.wanted | a.setting),
            written.eq(wide.tags.final),
        ]

        with m.If(reading.wanted):
            m.d.sync += a_addr.eq(a_addr + 1)
        with m.If(writing):
            m.d.sync += banks.w_addr.eq(banks.w_addr + 1)
        begun = Signal()
        m.d.sync += begun.eq((begun | self.order.valid & ring.idle) & ~self.order.ready)
        with m.If(reading.first):
            m.d.sync += a_addr.eq(order.a)
        with m.If(trimming.first):
            m.d.sync += [blank.eq(order.blank), setting.eq(0)]
        with m.If(wide.tags.first):
            m.d.sync += [combine.eq(order.combine), banks.w_addr.eq(order.result), copies.eq(-1)]
        with m.Elif(accepted & request.payload.set):
            m.d.sync += [combine.eq(Combine.OR), blank.eq(1), setting.eq(1)]
            m.d.sync += [banks.w_addr.eq(lane_addr), place.eq(request.payload.place)]
            m.d.sync += copies.eq(Mux(request.payload.mirror, -1, 1 << request.payload.copy))

        m.submodules.counter = counter = BitCounter(
            width=geometry.width, bits=geometry.count_bits, depth=depth + 1 if depth else 32
        )
        m.d.comb += [
            ring.last_bit.eq(self.last_bit),
            ring.start.eq(self.order.valid & ~begun),
            self.order.ready.eq(wide.tags.first),
            ring.base.eq(order.b),
            ring.offset.eq(order.offset),
            ring.tick.eq(1 if geometry.mirrored else _every_third(m)),
            banks.a_addr.eq(Mux(reading.wanted, a_addr, lane_addr)),
            banks.b_addr.eq(
                Mux(ring.beat.valid, ring.address, lane_addr) if geometry.mirrored else ring.address
            ),
            banks.b_read.eq(ring.beat.valid),
            banks.b_zero.eq(ring.zero),
            banks.w_data.eq(staged(m, _combined(combine, a.word, mask), depth)),
            banks.write.eq(Mux(writing, copies, 0)),
            counter.data.eq(banks.w_data),
            counter.valid.eq(writing & ~setting),
            counter.last.eq(written),
            self.done.eq(counter.done),
            self.ones.eq(counter.count),
        ]
        if "words" in self.signature.members:
            serve_words(m, self.words, banks, counter, a_addr=a_addr, pass_start=ring.start)
        return m


def _trimmed(
    m: Module, word: Value, edge: Value, final: Value, blank: Value, setting: Value, depth: int
) -> Value:
    """The word, up to bit `edge` if it is `final`; nothing if `blank`; or, if `setting`, that one bit.

    The controls are decoded by group and by place within a group, which leaves one LUT for each bit.
    """
    size = min(_GROUP, len(word))
    place, group = edge[: size.bit_length() - 1], edge[size.bit_length() - 1 :]
    groups = len(word) // size
    within = staged(m, Mux(setting, 1 << place, ~(-2 << place))[:size], depth)
    at_edge = staged(m, Mux(setting | final & ~blank, 1 << group, 0)[:groups], depth)
    passing = staged(m, Mux(blank, 0, Mux(final, ~(-2 << group), -1))[:groups], depth)
    parts = (word.word_select(index, size) for index in range(groups))
    return Cat(
        Mux(passes, Mux(cut, bits & within, bits), Mux(cut, within, 0))
        for bits, passes, cut in zip(parts, passing, at_edge, strict=True)
    )


def _combined(combine: Value, a: Value, b: Value) -> Value:
    return Mux(combine[1], Mux(combine[0], b, a & ~b), Mux(combine[0], a & b, a | b))


def _every_third(m: Module) -> Value:
    turn = Signal(3, init=1)
    m.d.sync += turn.eq(turn.rotate_left(1))
    return turn[0]
