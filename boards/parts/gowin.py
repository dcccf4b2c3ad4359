"""Gowin's LittleBee parts that have an rPLL."""

from collections.abc import Iterator
from itertools import product
from typing import Any, ClassVar

from amaranth import Const, Instance, Module
from amaranth.lib import io
from amaranth.vendor import GowinPlatform

from thinwire.boards.parts.part import Part, Pll

OUTPUT_DIVIDERS = (2, 4, 8, 16, 32, 48, 64, 80, 96, 112, 128)


class Gowin(Part):
    synthesis = "synth_gowin"
    nextpnr = "nextpnr-himbaechel-gowin"
    bitstream_suffix = ".fs"
    resources: ClassVar = {"luts": "LUT4", "block_rams": "BSRAM", "dsps": "MULT18X18"}
    flip_flop = "DFF"
    register_lut = "_passthrough_lut$"
    harness_files: ClassVar = {"harness.cst": 'IO_LOC "clk" 52;\nIO_LOC "pin" 18;\n'}
    # nextpnr's Fmax has been about 20% above that of Gowin's own tools (YosysHQ/nextpnr#1345).
    margin = 1.2

    def __init__(self, device: str, die: str) -> None:
        self.name, self.die = device, die

    @classmethod
    def of(cls, platform: Any) -> Part | None:
        # The PLL's limits below are those of this die.
        ours = isinstance(platform, GowinPlatform) and platform._chipdb_device.startswith("GW1N-9")
        return cls(platform.part, platform._chipdb_device) if ours else None

    def place_options(self, *, pins: bool) -> list[str]:
        files = ["--vopt", "cst=top.cst" if pins else "cst=harness.cst", "--write", "routed.json"]
        return ["--device", self.name, "--vopt", f"family={self.die}", *files]

    def pack_command(self, bitstream: str) -> list[str]:
        return ["gowin_pack", "-d", self.die, "-o", bitstream, "routed.json"]

    def pll_settings(self, reference: float) -> Iterator[Pll]:
        for idiv, fbdiv, odiv in product(range(64), range(64), OUTPUT_DIVIDERS):
            detector = reference / (idiv + 1)
            output = detector * (fbdiv + 1)
            if 3e6 <= detector <= 400e6 and 400e6 <= output * odiv <= 1200e6:
                yield Pll(output, {"IDIV_SEL": idiv, "FBDIV_SEL": fbdiv, "ODIV_SEL": odiv})

    def pll(self, setting: Pll, reference: float, pin: Any, clock: Any, locked: Any) -> Any:
        m = Module()
        m.submodules.oscillator = oscillator = io.Buffer("i", pin)
        unused = {
            "RESET": 1,
            "RESET_P": 1,
            "CLKFB": 1,
            "FBDSEL": 6,
            "IDSEL": 6,
            "ODSEL": 6,
            "PSDA": 4,
            "DUTYDA": 4,
            "FDLY": 4,
        }
        m.submodules.pll = Instance(
            "rPLL",
            *setting.arguments,
            *(("i", name, Const(0, width)) for name, width in unused.items()),
            p_FCLKIN=f"{reference / 1e6:g}",
            p_DEVICE=self.die,
            i_CLKIN=oscillator.i,
            o_CLKOUT=clock,
            o_LOCK=locked,
        )
        return m
