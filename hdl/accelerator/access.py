"""All that goes through the engine's narrow port: setting ones, reading vectors, and sweeping items."""

from enum import IntEnum
from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.hdl.accelerator.queue import Queue, buffered
from thinwire.hdl.engine.geometry import Geometry
from thinwire.hdl.engine.lanes import lane_signature


class _Tag(IntEnum):
    LANE = 0
    LAST_LANE = 1
    ROW = 2
    END_OF_ROWS = 3


def sweep_signature(geometry: Geometry) -> wiring.Signature:
    """Reading, as `Access` offers it.

    `read` begins a stream of `count` of the vector's `lanes`, from lane `first`. Each place on `rows` reads
    that row of the group, as `row` with `row_valid`, and a closing beat then gives `row_done`.
    """
    lanes = geometry.count_bits - geometry.lane_bits + 1
    places = data.StructLayout({"index": geometry.count_bits, "last": 1})
    return wiring.Signature(
        {
            "read": In(1),
            "first": In(lanes),
            "count": In(lanes),
            "lanes": Out(stream.Signature(data.StructLayout({"data": geometry.lane, "last": 1}))),
            "rows": In(stream.Signature(places, always_ready=True)),
            "row": Out(geometry.lane),
            "row_valid": Out(1),
            "row_done": Out(1),
        }
    )


class Access(wiring.Component):
    """Addresses the vector at `vector` and the group of items at `group`.

    A place on `ones` sets that bit of the vector or, with `to_items`, of the item in `column`.
    `settled` says that all of them have been set.

    Row r of a group is lane r of its memory. Mirrored memory has even and odd rows in different banks.
    """

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        super().__init__(
            {
                "lanes": Out(lane_signature(geometry)),
                "vector": In(geometry.address_bits),
                "group": In(geometry.address_bits),
                "ones": In(stream.Signature(geometry.count_bits)),
                "settled": Out(1),
                "to_items": In(1),
                "column": In(geometry.lane_bits),
                "sweep": Out(sweep_signature(geometry)),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        geometry, sweep, request, reply = self._geometry, self.sweep, self.lanes.request, self.lanes.reply
        m.submodules.queue = queue = Queue(sweep.lanes.payload.shape(), depth=32 if geometry.far else 16)
        wiring.connect(m, buffered(m, queue.o, geometry.far), wiring.flipped(sweep.lanes))
        lane, left = Signal.like(sweep.first, reset_less=True), Signal.like(sweep.count, reset_less=True)
        reading, room = Signal(), Signal()
        # Replies cannot be stalled, so the queue must have room for all that are on their way.
        m.d.sync += room.eq(queue.level < 4)

        in_items = sweep.rows.valid | self.ones.valid & self.to_items
        row = Mux(sweep.rows.valid, sweep.rows.payload.index, self.ones.payload)
        item_place = Cat(self.column, row[geometry.copies - 1 :])
        vector_place = Mux(self.ones.valid, self.ones.payload, lane << geometry.lane_bits)
        m.d["sync" if geometry.depth else "comb"] += [
            request.valid.eq(sweep.rows.valid | self.ones.valid & self.ones.ready | reading & room),
            request.payload.base.eq(Mux(in_items, self.group, self.vector)),
            request.payload.place.eq(Mux(in_items, item_place, vector_place)),
            request.payload.copy.eq(in_items & row[0] & geometry.mirrored),
            request.payload.set.eq(self.ones.valid),
            request.payload.mirror.eq(~self.to_items),
            request.payload.tag.eq(Mux(sweep.rows.valid, Cat(sweep.rows.payload.last, 1), left == 1)),
        ]
        # Only setting a bit makes the port wait, so a request that passes through this register never does.
        waiting = request.valid if geometry.depth else Const(0)
        m.d.comb += [
            self.ones.ready.eq(request.ready & ~waiting),
            self.settled.eq(self.lanes.settled & ~waiting),
        ]
        with m.If(sweep.read):
            m.d.sync += [lane.eq(sweep.first), left.eq(sweep.count), reading.eq(1)]
        with m.Elif(reading & room & ~sweep.rows.valid):
            m.d.sync += [lane.eq(lane + 1), left.eq(left - 1), reading.eq(left != 1)]

        tag = reply.payload.tag
        m.d.comb += [
            queue.i.valid.eq(reply.valid & ((tag == _Tag.LANE) | (tag == _Tag.LAST_LANE))),
            queue.i.payload.data.eq(reply.payload.lane),
            queue.i.payload.last.eq(tag == _Tag.LAST_LANE),
            sweep.row.eq(reply.payload.lane),
            sweep.row_valid.eq(reply.valid & (tag == _Tag.ROW)),
            sweep.row_done.eq(reply.valid & (tag == _Tag.END_OF_ROWS)),
        ]
        return m
