"""The narrow port of the engine's memory, which reads single lanes and sets single bits."""

from typing import NamedTuple

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.hdl.counting.delay import delayed
from thinwire.hdl.engine.geometry import Geometry
from thinwire.hdl.engine.pipeline import Pipeline
from thinwire.hdl.engine.ram import Banks


def lane_signature(geometry: Geometry) -> wiring.Signature:
    """The narrow port, as its user sees it.

    A request names the bit `place` bits after the word `base`, in one `copy`. It reads the lane that holds
    that bit and, with `set`, sets the bit: in every copy if `mirror`. Replies come in order, with the
    request's `tag`, and cannot be stalled. `repeated` pulses for a bit that was set already.
    """
    request = {
        "base": geometry.address_bits,
        "place": geometry.count_bits + geometry.lane_bits,
        "copy": 1,
        "set": 1,
        "mirror": 1,
        "tag": 2,
    }
    reply = {"lane": geometry.lane, "tag": 2}
    return wiring.Signature(
        {
            "request": Out(stream.Signature(data.StructLayout(request))),
            "reply": In(stream.Signature(data.StructLayout(reply), always_ready=True)),
            "repeated": In(1),
            "settled": In(1),  # no bit is still being set
        }
    )


class Arrival(NamedTuple):
    """The `word` that port `a` was asked for `latency` clocks ago, and whether for `setting` a bit."""

    word: Signal
    latency: int
    setting: Value


def read_lanes(
    m: Module, geometry: Geometry, lanes: wiring.PureInterface, banks: Banks, place: Value
) -> Arrival:
    """Cut the replies from the words that the banks read. `place` is that of the bit being set."""
    request = lanes.request
    fields = {"valid": 1, "set": 1, "copy": 1, "tag": 2, "lane": geometry.word_bits - geometry.lane_bits}
    tags = Signal(data.StructLayout(fields))
    accepted = request.valid & request.ready
    m.d.comb += [
        tags.valid.eq(accepted & ~request.payload.set),
        tags.set.eq(accepted & request.payload.set),
        tags.copy.eq(accepted & request.payload.copy),
        tags.tag.eq(request.payload.tag),
        tags.lane.eq(request.payload.place[geometry.lane_bits :]),
    ]
    pipeline = Pipeline(m, tags, depth=geometry.depth)
    pipeline.wait(banks.latency)
    word = Mux(pipeline.tags.copy, banks.b_data, banks.a_data) if geometry.mirrored else banks.a_data
    lane = pipeline.cut(word)
    arrival = Arrival(lane, pipeline.latency, pipeline.tags.set)

    step = 2 * geometry.depth or geometry.word_bits
    for high in range(max(len(tags.lane), 1), 0, -step):
        low = max(high - step, 0)
        lane = pipeline.cut(lane.word_select(pipeline.tags.lane[low:][: high - low], geometry.lane << low))

    setting = [stage.set for stage in pipeline.history[1:]]
    m.d.comb += [
        # A bit may be in the word that the last one is still changing, so they go one at a time.
        request.ready.eq(~Cat(setting[:-1]).any()),
        lanes.reply.valid.eq(pipeline.tags.valid),
        lanes.reply.payload.lane.eq(lane),
        lanes.reply.payload.tag.eq(pipeline.tags.tag),
    ]
    repeated = pipeline.tags.set & lane.bit_select(place[: geometry.lane_bits], 1)
    if geometry.far:
        repeated, setting = delayed(m, repeated), [*setting, delayed(m, setting[-1])]
    m.d.comb += [lanes.repeated.eq(repeated), lanes.settled.eq(~Cat(setting).any())]
    return arrival
