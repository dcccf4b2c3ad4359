"""A board's whole bitstream as it leaves synthesis, on its UART pins."""

from pathlib import Path
from tempfile import TemporaryDirectory

from thinwire.boards import catalogue, flow, tools
from thinwire.boards.board import Board
from thinwire.boards.gateware.reset import SETTLING_SECONDS
from thinwire.boards.gateware.top import Top
from thinwire.boards.parts.ice40 import Ice40
from thinwire.golden.errors import InputError
from thinwire.sim.compiler import sources
from thinwire.sim.design import Design
from thinwire.sim.netlist import cells
from thinwire.sim.pipes import UartPipe
from thinwire.sim.simulation import Recipe, Waveform

GATES = Path(__file__).with_name("gates.h")
# Without the limits, GCC compares each of the netlist's loads with a thousand stores before it.
OPTIONS = (
    *("-include", str(GATES)),
    *("--param", "sccvn-max-alias-queries-per-access=20", "--param", "dse-max-alias-queries-per-store=10"),
)


def open_netlist(name: str, *, baud: int | None = None, waveform: Waveform = None) -> UartPipe:
    """A pipe to the netlist of an iCE40 board, by the script that `thinwire build` uses."""
    board = catalogue.load(name, baud=baud)
    if not isinstance(board.part, Ice40):
        raise InputError(
            f"only the netlist of an iCE40 board can be simulated, and {name} has a {board.part.name}"
        )
    platform = board.platform()
    design = platform.prepare(Top(board), emit_src=False).files["top.il"]
    script = board.part.synthesis_script(board.synthesis_options)
    # The design's text stands for the gateware's sources, and for whatever a user's file depends on.
    identity = repr((design, script, tools.override("yosys"), sources.digest(__name__), GATES.read_bytes()))
    pins = {
        f"{platform.default_clk}_0__io": "clk",
        **{f"uart_{board.uart}__{pin}__io": pin for pin in ("rx", "tx")},
    }
    pipe = UartPipe(Recipe(identity, lambda: _synthesize(board, design, pins)), waveform=waveform)
    # The board comes out of reset by itself.
    pipe.simulation.tick(round(3 * SETTLING_SECONDS * board.frequency))
    return pipe


def _synthesize(board: Board, design: str, pins: dict[str, str]) -> Design:
    with TemporaryDirectory(prefix="thinwire-") as scratch:
        folder = Path(scratch)
        (folder / "top.il").write_text(design, encoding="utf-8")
        flow.Run(board.part, folder, pins=True).synthesize(board.synthesis_options)
        notes: dict[str, float] = {"clock": board.frequency, "baud": board.baud}
        return Design(cells.flatten(folder, pins), notes=notes, cxx_options=OPTIONS)
