"""Lattice ECP5."""

from collections.abc import Iterator
from itertools import product
from typing import Any, ClassVar

from amaranth import Instance, Module, Signal
from amaranth.lib import io
from amaranth.vendor import LatticePlatform

from thinwire.boards.parts.part import Part, Pll


class Ecp5(Part):
    synthesis = "synth_ecp5"
    nextpnr = "nextpnr-ecp5"
    # Left alone, Yosys spends up to eight LUT4 on a gate that two would make.
    core_synthesis = "-nowidelut"
    bitstream_suffix = ".bit"
    resources: ClassVar = {"luts": "TRELLIS_COMB", "block_rams": "DP16KD", "dsps": "MULT18X18D"}
    flip_flop = "TRELLIS_FF"

    def __init__(self, device: str, package: str, speed: str) -> None:
        self.name, self.package, self.speed = device, package, speed

    @classmethod
    def of(cls, platform: Any) -> Part | None:
        ours = isinstance(platform, LatticePlatform) and platform.family == "ecp5"
        return cls(platform.device, platform.package, platform.speed) if ours else None

    def place_options(self, *, pins: bool) -> list[str]:
        device = LatticePlatform._nextpnr_device_options[self.name]
        package = LatticePlatform._nextpnr_package_options[self.package].upper()
        files = ["--lpf", "top.lpf", "--textcfg", "top.config"] if pins else []
        return [device, "--package", package, "--speed", str(self.speed), *files]

    def pack_command(self, bitstream: str) -> list[str]:
        return ["ecppack", "--compress", "top.config", bitstream]

    def nominal_size(self) -> dict[str, int]:
        # nextpnr offers a 12F all that a 25F has.
        return {"luts": 12_000, "block_rams": 32, "dsps": 28} if self.name == "LFE5U-12F" else {}

    def pll_settings(self, reference: float) -> Iterator[Pll]:
        # CLKOP only closes the loop, which leaves CLKOS free to be any fraction of the oscillator.
        for divider, multiplier in product(range(1, 41), range(1, 81)):
            detector = reference / divider
            vco = detector * multiplier
            if 10e6 <= detector <= 400e6 and 400e6 <= vco <= 800e6:
                for output in range(2, 129):
                    yield Pll(
                        vco / output, {"CLKI_DIV": divider, "CLKOP_DIV": multiplier, "CLKOS_DIV": output}
                    )

    def pll(self, setting: Pll, reference: float, pin: Any, clock: Any, locked: Any) -> Any:
        m = Module()
        m.submodules.oscillator = oscillator = io.Buffer("i", pin)
        feedback = Signal()
        unused = "RST STDBY PHASESEL0 PHASESEL1 PLLWAKESYNC ENCLKOP ENCLKOS"
        m.submodules.pll = Instance(
            "EHXPLLL",
            *setting.arguments,
            *(("i", name, 0) for name in unused.split()),
            *(("i", name, 1) for name in ("PHASEDIR", "PHASESTEP", "PHASELOADREG")),
            # The loop's analogue settings, as Project Trellis's ecppll has them.
            a_ICP_CURRENT="12",
            a_LPF_RESISTOR="8",
            a_MFG_ENABLE_FILTEROPAMP="1",
            a_MFG_GMCREF_SEL="2",
            p_FEEDBK_PATH="CLKOP",
            p_CLKFB_DIV=1,
            p_CLKOP_ENABLE="ENABLED",
            p_CLKOS_ENABLE="ENABLED",
            p_CLKOP_CPHASE=setting.parameters["CLKOP_DIV"] - 1,
            p_CLKOS_CPHASE=setting.parameters["CLKOS_DIV"] - 1,
            i_CLKI=oscillator.i,
            i_CLKFB=feedback,
            o_CLKOP=feedback,
            o_CLKOS=clock,
            o_LOCK=locked,
        )
        return m
