"""Elaborates the simulated targets. As a program, it takes `describe`'s arguments and a file, in JSON."""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from thinwire.boards import catalogue
from thinwire.hdl.accelerator import Accelerator
from thinwire.hdl.accelerator.config import SIM
from thinwire.sim.design import NOMINAL_CLOCK, Design


def describe(name: str | None, baud: int | None) -> Design:
    """The accelerator on its streams, or all of a board's gateware but its PLL, reset and pads."""
    if name is None:
        return Design.of(Accelerator(SIM, clock=NOMINAL_CLOCK))
    board = catalogue.load(name, baud=baud)
    return Design.of(board.system(), clock=board.frequency, baud=board.baud)


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(asdict(describe(*json.loads(sys.argv[1])))))
