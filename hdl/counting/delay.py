"""Shift registers, which keep flags in step with a pipeline and turn many values into a sequence."""

from collections.abc import Sequence

from amaranth import Module, Signal, Value


def delayed(m: Module, value: Value, clocks: int = 1, *, init: int = 0, reset_less: bool = False) -> Value:
    """`value` as it was `clocks` clocks ago, and `init` until then."""
    for _ in range(clocks):
        later = Signal(value.shape(), init=init, reset_less=reset_less)
        m.d.sync += later.eq(value)
        value = later
    return value


def own_copy(m: Module, value: Value) -> Signal:
    """`value` a clock later, in a register apart from all others like it, so that it can sit by its readers.

    Yosys merges registers that have one input, even if they are marked `keep`. So this one seems to depend on
    itself, which is only found to be idle when the logic is mapped, after all merging.
    """
    copy = Signal(len(value), reset_less=True)
    m.d.sync += copy.eq(value & (value | copy))
    return copy


def unload(
    m: Module, values: Sequence[Value], *, load: Value, shift: Value | int = 1, reset_less: bool = True
) -> Value:
    """The head of a queue that copies `values` on `load`, and moves up on `shift` with zeros behind."""
    queue = [Signal(value.shape(), name=f"queue{j}", reset_less=reset_less) for j, value in enumerate(values)]
    with m.If(load):
        m.d.sync += [place.eq(value) for place, value in zip(queue, values, strict=True)]
    with m.Elif(shift):
        m.d.sync += [place.eq(after) for place, after in zip(queue, [*queue[1:], 0], strict=True)]
    return queue[0]
