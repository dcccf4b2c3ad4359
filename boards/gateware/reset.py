"""The reset of a clock that comes from a PLL."""

import math
from typing import Any

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

# iCE40 block RAM reads zero for about 3 us after configuration (YosysHQ/icestorm#76).
SETTLING_SECONDS = 20e-6


class Reset(wiring.Component):
    """Holds `reset` from power-up until `locked` has been high for 20 us, and again whenever lock is lost.

    It runs from the PLL's own clock, of `clock` Hz, in a domain that has no reset.
    """

    def __init__(self, *, clock: float) -> None:
        self.bits = ceil_log2(math.ceil(SETTLING_SECONDS * clock))
        super().__init__({"locked": In(1), "reset": Out(1, init=1)})

    def elaborate(self, platform: Any) -> Any:
        m = Module()
        locked, waited = Signal(), Signal(self.bits + 1)
        m.submodules.synchronizer = FFSynchronizer(self.locked, locked)
        with m.If(~locked):
            m.d.sync += waited.eq(0)
        with m.Elif(~waited[-1]):
            m.d.sync += waited.eq(waited + 1)
        m.d.sync += self.reset.eq(~waited[-1])
        return m
