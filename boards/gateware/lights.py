"""What the LEDs show."""

import math
from typing import Any

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out


class Lights(wiring.Component):
    """Blinks `show_alive` about once a second, and stretches `busy` and `error` enough to be seen."""

    def __init__(self, *, clock: float) -> None:
        self.bits = round(math.log2(clock))
        outputs = dict.fromkeys(("show_alive", "show_busy", "show_error"), Out(1))
        super().__init__({"busy": In(1), "error": In(1), **outputs})

    def elaborate(self, platform: Any) -> Any:
        m = Module()
        # Two short counters in a row, since one carry chain this long would limit an iCE40's clock.
        low, high = Signal(self.bits // 2 + 1), Signal(self.bits - self.bits // 2)
        m.d.sync += [low.eq(low[:-1] + 1), high.eq(high + low[-1])]
        m.d.comb += self.show_alive.eq(high[-1])
        # An event is held until the second change of a counter's bit: for half of its period at least.
        for event, shown, bit in (
            (self.busy, self.show_busy, high[-3]),
            (self.error, self.show_error, high[-1]),
        ):
            before, fresh = Signal(), Signal()
            m.d.sync += before.eq(bit)
            with m.If(event):
                m.d.sync += [fresh.eq(1), shown.eq(1)]
            with m.Elif(before != bit):
                m.d.sync += [fresh.eq(0), shown.eq(fresh)]
        return m
