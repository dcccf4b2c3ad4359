"""FPGA families, one to a file, and the parts on which a core can be measured."""

from typing import Any

from thinwire.boards.parts.ecp5 import Ecp5
from thinwire.boards.parts.gowin import Gowin
from thinwire.boards.parts.ice40 import Ice40
from thinwire.boards.parts.part import Part
from thinwire.golden.errors import InputError

__all__ = ["PARTS", "Part", "part_on"]

FAMILIES: tuple[type[Part], ...] = (Ice40, Ecp5, Gowin)
PARTS = {
    "ecp5-85f": Ecp5("LFE5U-85F", "BG381", "6"),
    "ecp5-12f": Ecp5("LFE5U-12F", "BG381", "6"),
    "up5k": Ice40("iCE40UP5K", "SG48"),
    "gw1nr-9": Gowin("GW1NR-LV9QN88PC6/I5", "GW1N-9C"),
}


def part_on(platform: Any) -> Part:
    """The FPGA of an Amaranth platform."""
    for family in FAMILIES:
        if part := family.of(platform):
            return part
    raise InputError(f"{type(platform).__name__} has no iCE40, ECP5 or GW1N-9, which are the parts supported")
