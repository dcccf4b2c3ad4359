"""Radiona's ULX3S, with a 12F."""

from dataclasses import replace

from amaranth_boards.ulx3s import ULX3S_12F_Platform

from thinwire.boards.known import ulx3s_85f
from thinwire.hdl.accelerator.config import Config

BOARD = replace(
    ulx3s_85f.BOARD,
    platform=ULX3S_12F_Platform,
    config=Config(
        name="ulx3s-12f",
        max_n=32_768,
        width=64,
        words=6144,
        lane=8,
        mirrored=False,
        items=32,
        buffer=8192,
        serial=True,
    ),
    clock=70e6,
    seed=1,
)
