"""The OR of K evenly spaced shifts, in one pass, with K chosen at run time.

K shifts at stride d are {0, d} or, for odd K, {0, d, 2d}, added to each of K // 2 shifts at stride 2d. So a
level has two stages of distance d, each switched on or off and each one LUT a bit, and every further level
doubles d. A wider stride leaves the first levels off.
"""

from amaranth import Cat, Module, Mux, Signal, Value

from thinwire.golden.thinning.schedule import STRIDES
from thinwire.hdl.engine.geometry import Geometry
from thinwire.hdl.engine.pipeline import Pipeline


def _distances(geometry: Geometry) -> list[int]:
    return [STRIDES[0] << level for level in range(geometry.levels)]


def lead(geometry: Geometry) -> int:
    """The words by which the dilator's output lags: it has to see that far ahead."""
    return -(-2 * sum(_distances(geometry)) // geometry.width)


def switches(geometry: Geometry, length: Value, wide: Value) -> Value:
    """Which stages are on, for a run whose K times its stride is `length`."""
    stages = []
    for distance in _distances(geometry):
        place = distance.bit_length() - 1
        on = length[place + 1 :].any() & (~wide if distance < STRIDES[1] else 1)
        stages += [on, on & length[place]]
    return Cat(stages)


def dilate(m: Module, pipeline: Pipeline, geometry: Geometry, word: Signal, switches: Value) -> Signal:
    """The dilated stream, `lead` words late. Each stage sets its switch as a pass's first word comes by."""
    stages = [distance for distance in _distances(geometry) for _ in range(2)]
    if not stages:
        return word
    word = _behind(m, pipeline, word, lead(geometry) * geometry.width - sum(stages))
    for distance, switch in zip(stages, switches, strict=True):
        enabled = Signal(reset_less=True)
        with m.If(pipeline.tags.first):
            m.d.sync += enabled.eq(switch)
        word = pipeline.logic(_behind(m, pipeline, word, distance) | Mux(enabled, word, 0))
    return word


def _behind(m: Module, pipeline: Pipeline, word: Signal, bits: int) -> Signal:
    """The stream as it was so many bits ago."""
    history, result = Signal(bits, reset_less=True), Signal(len(word))
    stream = Cat(history, word)
    with m.If(pipeline.tags.emit):
        m.d.sync += history.eq(stream[len(word) :])
    m.d.comb += result.eq(stream[: len(word)])
    return result
