"""Delay lines, which keep flags and tags in step with a pipeline."""

from amaranth import Module, Signal, Value


def delayed(m: Module, value: Value, clocks: int = 1, *, reset_less: bool = False) -> Value:
    """`value` as it was `clocks` clocks ago."""
    for _ in range(clocks):
        later = Signal(value.shape(), reset_less=reset_less)
        m.d.sync += later.eq(value)
        value = later
    return value
