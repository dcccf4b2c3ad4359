"""1BitSquared's iCEBreaker."""

from amaranth_boards.icebreaker import ICEBreakerPlatform

from thinwire.boards.board import Board
from thinwire.boards.gateware.spram import Spram
from thinwire.hdl.accelerator.config import Config

BOARD = Board(
    platform=ICEBreakerPlatform,
    config=Config(
        name="icebreaker",
        max_n=16_352,
        width=32,
        words=32_768,
        lane=8,
        mirrored=False,
        items=96,
        serial=True,
    ),
    ram=Spram,
    clock=27e6,
    baud=3_000_000,
    max_baud=12_000_000,
    loader="ice40_generic",
    # The main board has two LEDs: green for alive and busy, red for error.
    leds=(1, 1, 0),
)
