"""What the flow needs to know about an FPGA."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from thinwire.golden.errors import InputError


class Pll(NamedTuple):
    """One setting of a PLL: the frequency it gives in hertz, and the primitive's parameters."""

    frequency: float
    parameters: dict[str, int]

    @property
    def arguments(self) -> list[tuple[str, str, int]]:
        """The parameters, as an Amaranth `Instance` takes them."""
        return [("p", name, value) for name, value in self.parameters.items()]


class Part(ABC):
    """One FPGA. A subclass holds what is particular to a family: its tools, its cells and its PLL."""

    synthesis: ClassVar[str]
    """The Yosys command."""
    nextpnr: ClassVar[str]
    core_synthesis: ClassVar[str] = ""
    """More options of that command, for a core on its own."""
    bitstream_suffix: ClassVar[str]
    resources: ClassVar[dict[str, str]]
    """nextpnr's name for each resource that reports show."""
    flip_flop: ClassVar[str]
    """How the names of Yosys's flip-flop cells begin."""
    register_lut: ClassVar[str | None] = None
    """How nextpnr's name ends for a LUT that it adds to feed a flip-flop, in a family that needs one."""
    harness_files: ClassVar[dict[str, str]] = {}
    """Constraints for the harness's pins, `clk` and `pin`, where nextpnr will not choose them itself."""
    margin: ClassVar[float] = 1.0
    """How many times faster than its clock nextpnr must find a design."""

    name: str

    @classmethod
    @abstractmethod
    def of(cls, platform: Any) -> "Part | None":
        """The part on an Amaranth platform, if it is of this family."""

    def synthesis_script(self, options: str) -> list[str]:
        """The Yosys commands that map the module `top` to the part's cells."""
        return [f"{self.synthesis} {options} -top top"]

    @abstractmethod
    def place_options(self, *, pins: bool) -> list[str]:
        """nextpnr's options: for a board's pins and a result to pack, or else for any pins."""

    @abstractmethod
    def pack_command(self, bitstream: str) -> list[str]:
        """The tool, and its arguments, that turn nextpnr's result into the file `bitstream`."""

    @abstractmethod
    def pll_settings(self, reference: float) -> Iterable[Pll]:
        """Every setting that is within the PLL's limits at `reference` Hz, the best ones first."""

    @abstractmethod
    def pll(self, setting: Pll, reference: float, pin: Any, clock: Any, locked: Any) -> Any:
        """Gateware that drives `clock` and `locked` from the oscillator on `pin`."""

    def nearest_pll(self, reference: float, wanted: float) -> Pll:
        """The setting that comes nearest to `wanted` Hz."""
        best = min(self.pll_settings(reference), key=lambda s: abs(round(s.frequency) - wanted), default=None)
        if best is None or not abs(best.frequency - wanted) <= best.frequency / 20:
            raise InputError(
                f"the PLL of the {self.name} cannot make {wanted / 1e6:g} MHz from {reference / 1e6:g} MHz"
            )
        return best

    def nominal_size(self) -> dict[str, int]:
        """The maker's limits, where they are lower than nextpnr's."""
        return {}

    def harness_luts(self, folder: Path) -> int:
        """How many of the LUTs that nextpnr counted in `folder` only feed a register of the harness."""
        if self.register_lut is None:
            return 0
        (routed,) = json.loads((folder / "routed.json").read_bytes())["modules"].values()
        return sum(
            name.endswith(self.register_lut) and not name.startswith("core.") for name in routed["cells"]
        )
