"""A board of your own: `thinwire build examples/icesugar.py`, or `--on sim:examples/icesugar.py`.

The iCESugar has the iCEBreaker's FPGA, so it can take the same accelerator. It is loaded by copying the
bitstream to the USB drive that it shows, so it names no `loader`.
"""

from dataclasses import replace

from amaranth_boards.icesugar import ICESugarPlatform

from thinwire.boards.board import Board
from thinwire.boards.gateware.spram import Spram
from thinwire.boards.known import icebreaker

BOARD = Board(
    platform=ICESugarPlatform,
    config=replace(icebreaker.BOARD.config, name="icesugar"),
    ram=Spram,
    clock=24e6,
    baud=115_200,
    leds=(1, 2, 0),  # Green for alive, blue for busy, red for error.
)
