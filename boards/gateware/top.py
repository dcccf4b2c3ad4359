"""The top of a bitstream."""

from typing import Any

from amaranth import Cat, ClockDomain, DomainRenamer, Elaboratable, Module
from amaranth.lib import io

from thinwire.boards.board import Board
from thinwire.boards.gateware.lights import Lights
from thinwire.boards.gateware.reset import Reset


class Top(Elaboratable):
    """Gives a board's system its clock, its reset and its pins."""

    def __init__(self, board: Board) -> None:
        self.board = board

    def elaborate(self, platform: Any) -> Any:
        m = Module()
        board = self.board
        platform.add_resources(board.resources)
        self._clock(m, platform)
        m.submodules.system = system = board.system()

        uart = platform.request("uart", board.uart, dir="-")
        m.submodules.rx = rx = io.Buffer("i", uart.rx)
        m.submodules.tx = tx = io.Buffer("o", uart.tx)
        m.d.comb += [system.rx.eq(rx.i), tx.o.eq(system.tx)]

        m.submodules.lights = lights = Lights(clock=board.frequency)
        m.d.comb += [lights.busy.eq(system.busy), lights.error.eq(system.error)]
        shown = lights.show_alive, lights.show_busy, lights.show_error
        for number in sorted(set(board.leds)):
            m.submodules[f"led_{number}"] = led = io.Buffer("o", platform.request("led", number, dir="-"))
            m.d.comb += led.o.eq(
                Cat(shown[role] for role, own in enumerate(board.leds) if own == number).any()
            )

        for name in board.straps:
            m.submodules[name] = io.Buffer("i", platform.request(name, dir="-"))
        return m

    def _clock(self, m: Any, platform: Any) -> None:
        board = self.board
        m.domains.sync = sync = ClockDomain()
        m.domains.startup = startup = ClockDomain(reset_less=True, local=True)
        m.submodules.reset = reset = DomainRenamer("startup")(Reset(clock=board.frequency))
        pin = platform.request(platform.default_clk, dir="-")
        m.submodules.pll = board.part.pll(
            board.pll, platform.default_clk_frequency, pin, sync.clk, reset.locked
        )
        m.d.comb += [startup.clk.eq(sync.clk), sync.rst.eq(reset.reset)]
