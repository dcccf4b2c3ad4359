"""What describes a board."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from thinwire.boards.gateware.system import System
from thinwire.boards.parts import Part, part_on
from thinwire.boards.parts.part import Pll
from thinwire.golden.errors import InputError
from thinwire.hdl.accelerator import Accelerator
from thinwire.hdl.accelerator.config import Config
from thinwire.hdl.engine.ram import SinglePortRam
from thinwire.hdl.link.uart import bit_period


@dataclass(frozen=True, kw_only=True)
class Board:
    """A board, and the accelerator to build for it."""

    platform: Callable[[], Any]
    """Its Amaranth platform, as amaranth-boards has it."""
    config: Config
    clock: float
    """The clock wanted, in hertz. `frequency` is the nearest that the PLL can make."""
    baud: int
    max_baud: int | None = None
    """The most that its USB bridge can do."""
    loader: str | None = None
    """Its name in `openFPGALoader --list-boards`."""
    ram: Callable[..., Any] = SinglePortRam
    resources: Sequence[Any] = ()
    """Amaranth resources to add to the platform's, such as a UART on other pins."""
    uart: int = 0
    """The number of the `uart` resource to use."""
    leds: tuple[int, ...] = (0, 1, 2)
    """The numbers of the `led` resources that show alive, busy and error. They may be shared, or left off."""
    straps: tuple[str, ...] = ()
    """The names of resources that become unused inputs, so that their pull resistors take effect."""
    seed: int = 1
    """nextpnr's seed."""
    synthesis_options: str = ""
    """More options for Yosys's `synth_*` command."""
    placement_options: str = ""
    """More options for nextpnr."""

    def __post_init__(self) -> None:
        if self.max_baud is not None and self.baud > self.max_baud:
            raise InputError(f"this board's USB bridge stops at {self.max_baud} baud, short of {self.baud}")
        bit_period(self.frequency, self.baud)
        platform = self.platform()
        platform.add_resources(self.resources)
        wanted = [("uart", self.uart), *(("led", n) for n in self.leds), *((name, 0) for name in self.straps)]
        for name, number in wanted:
            if (name, number) not in platform.resources:
                raise InputError(f"{type(platform).__name__} has no {name} {number}: add it to `resources`")

    @cached_property
    def part(self) -> Part:
        return part_on(self.platform())

    @cached_property
    def pll(self) -> Pll:
        return self.part.nearest_pll(self.platform().default_clk_frequency, self.clock)

    @property
    def frequency(self) -> int:
        """The clock that the accelerator runs at, in hertz."""
        return round(self.pll.frequency)

    def accelerator(self) -> Any:
        return Accelerator(self.config, clock=self.frequency, ram=self.ram)

    def system(self) -> System:
        return System(self.accelerator(), clock=self.frequency, baud=self.baud)
