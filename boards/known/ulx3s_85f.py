"""Radiona's ULX3S, with an 85F."""

from amaranth.build import Attrs, Pins, Resource
from amaranth_boards.ulx3s import ULX3S_85F_Platform

from thinwire.boards.board import Board
from thinwire.hdl.accelerator.config import Config

# The ESP32 replaces the bitstream if its GPIO0 stays low. That is L2 up to v3.0 and F1 from v3.1. On each
# revision the other pin has a use of its own, so both are pulled up, and neither is driven.
ESP32_GPIO0 = Resource("esp32_gpio0", 0, Pins("L2 F1", dir="i"), Attrs(IO_TYPE="LVCMOS33", PULLMODE="UP"))

BOARD = Board(
    platform=ULX3S_85F_Platform,
    config=Config(
        name="ulx3s-85f",
        max_n=131_072,
        width=512,
        words=3072,
        levels=8,
        workers=2,
        far=True,
        items=1024,
        buffer=8192,
    ),
    clock=108e6,
    synthesis_options="-nowidelut",
    placement_options="--placer static",
    baud=3_000_000,
    max_baud=3_000_000,
    loader="ulx3s",
    resources=[ESP32_GPIO0],
    straps=("esp32_gpio0",),
)
