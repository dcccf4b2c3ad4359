"""Lattice iCE40."""

from collections.abc import Iterator
from itertools import product
from typing import Any, ClassVar

from amaranth import Instance, Module
from amaranth.lib import io
from amaranth.vendor import SiliconBluePlatform

from thinwire.boards.parts.part import Part, Pll

# The loop filter's range steps up as the phase detector's frequency passes each of these.
FILTER_STEPS = (17e6, 26e6, 44e6, 66e6, 101e6)
# A PLL takes over the input of its own pad, so an oscillator there can only be used through that pad.
PLL_PADS = {("SG48", "35")}


class Ice40(Part):
    synthesis = "synth_ice40 -dsp"
    nextpnr = "nextpnr-ice40"
    bitstream_suffix = ".bin"
    resources: ClassVar = {
        "luts": "ICESTORM_LC",
        "block_rams": "ICESTORM_RAM",
        "sprams": "ICESTORM_SPRAM",
        "dsps": "ICESTORM_DSP",
    }
    flip_flop = "SB_DFF"
    register_lut = "_DFFLC"

    def __init__(self, device: str, package: str) -> None:
        self.name, self.package = device, package

    @classmethod
    def of(cls, platform: Any) -> Part | None:
        return cls(platform.device, platform.package) if isinstance(platform, SiliconBluePlatform) else None

    def synthesis_script(self, options: str) -> list[str]:
        """`synth_ice40`, but for area: the accelerator fits the UP5K only with these 8% of cells saved."""
        synthesis = f"{self.synthesis} {options} -top top -run"
        # Three rounds of mapping to as few LUTs as a depth of six allows.
        mapping = "&st;&dch;&if,-K,4,-D,6;&mfs;" * 3
        return [
            f"{synthesis} :coarse; opt_expr; opt_clean; wreduce",
            # A comparison takes two cells a bit on the carry chain, and under one in LUTs.
            "techmap t:$lt t:$le t:$gt t:$ge; opt -nodffe -nosdff",
            f"{synthesis} coarse:map_luts",
            f"abc -dress -lut 4 -script +strash;&get,-n;{mapping}&put;mfs2",
            "ice40_wrapcarry -unwrap; techmap -map +/ice40/ff_map.v; clean; opt_lut -tech ice40",
            f"{synthesis} map_cells:",
        ]

    def place_options(self, *, pins: bool) -> list[str]:
        device = SiliconBluePlatform._nextpnr_device_options[self.name]
        package = self.package.lower() + SiliconBluePlatform._nextpnr_package_options.get(self.name, "")
        files = ["--pcf", "top.pcf", "--asc", "top.asc"] if pins else ["--write", "routed.json"]
        return [device, "--package", package, *files]

    def pack_command(self, bitstream: str) -> list[str]:
        return ["icepack", "top.asc", bitstream]

    def pll_settings(self, reference: float) -> Iterator[Pll]:
        for divr, divf, divq in product(range(16), range(128), range(1, 7)):
            detector = reference / (divr + 1)
            vco = detector * (divf + 1)
            if 10e6 <= detector <= 133e6 and 533e6 <= vco <= 1066e6 and 16e6 <= vco / 2**divq <= 275e6:
                filter_range = 1 + sum(detector >= step for step in FILTER_STEPS)
                yield Pll(
                    vco / 2**divq, {"DIVR": divr, "DIVF": divf, "DIVQ": divq, "FILTER_RANGE": filter_range}
                )

    def pll(self, setting: Pll, reference: float, pin: Any, clock: Any, locked: Any) -> Any:
        m = Module()
        if (self.package, pin.io.metadata[0].name) in PLL_PADS:
            cell, source = "SB_PLL40_PAD", {"i_PACKAGEPIN": pin.io}
        else:
            m.submodules.oscillator = oscillator = io.Buffer("i", pin)
            cell, source = "SB_PLL40_CORE", {"i_REFERENCECLK": oscillator.i}
        m.submodules.pll = Instance(
            cell,
            *setting.arguments,
            p_FEEDBACK_PATH="SIMPLE",
            **source,
            i_RESETB=1,
            i_BYPASS=0,
            o_PLLOUTGLOBAL=clock,
            o_LOCK=locked,
        )
        return m
