"""Sipeed's Tang Nano 9K."""

from amaranth.build import Attrs
from amaranth_boards.resources import LEDResources
from amaranth_boards.tang_nano_9k import TangNano9kPlatform

from thinwire.boards.board import Board
from thinwire.hdl.accelerator.config import Config

BOARD = Board(
    platform=TangNano9kPlatform,
    config=Config(
        name="tang-nano-9k", max_n=16_352, width=32, words=8192, lane=8, mirrored=False, items=16, serial=True
    ),
    clock=40.5e6,
    # Some users' bridges garble faster rates (sipeed/TangNano-9K-example#7).
    baud=115_200,
    max_baud=3_000_000,
    loader="tangnano9k",
    # The LEDs are on a 1.8 V bank, which amaranth-boards declares as 3.3 V.
    resources=LEDResources(pins={6: "10", 7: "11", 8: "13"}, invert=True, attrs=Attrs(IO_TYPE="LVCMOS18")),
    leds=(6, 7, 8),
)
