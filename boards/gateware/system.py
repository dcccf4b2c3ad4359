"""The accelerator behind a UART."""

from typing import Any

from amaranth import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from thinwire.hdl.link.uart import Uart


class System(wiring.Component):
    """All of a board's gateware but its PLL, reset, LEDs and pads. This is what `sim:BOARD` simulates."""

    def __init__(self, accelerator: Any, *, clock: int, baud: int) -> None:
        self.accelerator = accelerator
        self.uart = Uart(clock=clock, baud=baud)
        super().__init__({"rx": In(1, init=1), "tx": Out(1, init=1), "busy": Out(1), "error": Out(1)})

    def elaborate(self, platform: Any) -> Any:
        m = Module()
        m.submodules.uart = uart = self.uart
        m.submodules.accelerator = accelerator = self.accelerator
        wiring.connect(m, uart.o, accelerator.i)
        wiring.connect(m, accelerator.o, uart.i)
        m.d.comb += [
            uart.rx.eq(self.rx),
            self.tx.eq(uart.tx),
            self.busy.eq(accelerator.busy),
            self.error.eq(accelerator.error),
        ]
        return m
