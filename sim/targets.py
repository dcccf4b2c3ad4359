"""The simulated targets: `sim`, and `sim:BOARD`."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from thinwire.boards import catalogue, tools
from thinwire.golden.errors import InputError, ToolError
from thinwire.sim.compiler import sources
from thinwire.sim.design import Design
from thinwire.sim.pipes import SimulatedPipe, StreamPipe, UartPipe
from thinwire.sim.simulation import Recipe, Waveform

GATEWARE = "thinwire.sim.gateware"


def open_sim(
    board: str | None = None,
    *,
    baud: int | None = None,
    built_baud: int | None = None,
    waveform: Waveform = None,
) -> SimulatedPipe:
    """A pipe to the accelerator: on its streams, or as `board` (a name or a file) has it, on its UART pins.

    The board is built for `built_baud`, by default its own rate. The host uses `baud`, by default the same.
    """
    if board is None:
        if baud is not None or built_baud is not None:
            raise InputError("the target sim has no UART, so it takes no baud rate; sim:BOARD has one")
        return StreamPipe(recipe(None, None), waveform=waveform)
    if board in catalogue.names():
        return UartPipe(recipe(board, built_baud), baud=baud, waveform=waveform)
    # A user's file may depend on anything, so only the design itself can identify it.
    from thinwire.sim.gateware import describe

    return UartPipe(describe(board, built_baud), baud=baud, waveform=waveform)


def recipe(board: str | None, baud: int | None) -> Recipe:
    """One of the package's own designs, identified by its sources."""
    modules = [GATEWARE] if board is None else [GATEWARE, catalogue.module(board)]
    digest = sources.digest(*modules)

    def describe() -> Design:
        # A new process elaborates the sources that were hashed; this one may have imported older ones.
        with TemporaryDirectory(prefix="thinwire-") as scratch:
            command = [sys.executable, "-P", "-m", GATEWARE, json.dumps([board, baud]), "design.json"]
            tools.run("elaboration", command, Path(scratch))
            design = Design(**json.loads(Path(scratch, "design.json").read_bytes()))
        if sources.digest(*modules) != digest:
            raise ToolError("the gateware's sources changed while they were being read: try again")
        return design

    return Recipe(repr((digest, board, baud)), describe)
