"""Builds a board's bitstream, and loads it."""

import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout

from thinwire.boards import flow, tools
from thinwire.boards.board import Board
from thinwire.boards.gateware.top import Top
from thinwire.golden.errors import InputError, ToolError

STEPS = ("elaboration", "synthesis", "place and route", "packing")


def folder_for(name: str) -> Path:
    """Where the command line builds the board of that name, or in that file."""
    return Path("build", Path(name).stem)


def path_in(folder: Path, board: Board) -> Path:
    """The file in `folder` that is `board`'s bitstream."""
    return folder / f"thinwire{board.part.bitstream_suffix}"


def sources(board: Board) -> dict[str, str]:
    """The design and its pin constraints, from Amaranth. Its own scripts would call a retired Gowin tool."""
    files = board.platform().prepare(Top(board), emit_src=False).files
    return {
        name: text for name, text in files.items() if Path(name).suffix in (".il", ".pcf", ".lpf", ".cst")
    }


def build(
    board: Board, folder: Path, *, starting: Callable[[str], object] = lambda step: None
) -> flow.Report:
    """Build `path_in(folder, board)`, calling `starting` before each of `STEPS`.

    A design that is too large or too slow is an error, and leaves no bitstream, not even an earlier one.
    """
    part, bitstream = board.part, path_in(folder, board)
    partial = bitstream.with_stem("partial")
    packer, *arguments = part.pack_command(partial.name)
    pack = [*tools.find(packer), *arguments]
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / "lock").acquire(blocking=False)
    except Timeout:
        raise ToolError(f"another build is running in {folder}") from None
    with lock:
        bitstream.unlink(missing_ok=True)
        starting("elaboration")
        for name, text in sources(board).items():
            (folder / name).write_text(text, encoding="utf-8")
        starting("synthesis")
        run = flow.Run(part, folder, pins=True)
        run.synthesize(board.synthesis_options)
        starting("place and route")
        report = run.route(board.frequency * part.margin, board.seed, board.placement_options)
        check(board, report)
        starting("packing")
        tools.run(packer, pack, folder)
        partial.replace(bitstream)
    return report


def check(board: Board, report: flow.Report) -> None:
    """Refuse a design that nextpnr has routed, but that the part is not rated to hold or to clock."""
    for name, most in report.available.items():
        if (used := getattr(report, name)) > most:
            raise ToolError(
                f"the design needs {used:,} {flow.LABELS[name]}, and the {report.part} has {most:,}"
            )
    if report.missed_holds:
        raise ToolError(f"timing failed: {report.missed_holds[0]} misses its hold time; try another seed")
    needed = board.frequency * board.part.margin
    if report.fmax < needed:
        raise ToolError(
            f"timing failed: Fmax is {report.fmax / 1e6:.2f} MHz, and {board.frequency / 1e6:g} MHz "
            f"needs {needed / 1e6:g}; lower it or try another seed (see {Path(report.folder, 'nextpnr.log')})"
        )


def flash(board: Board, bitstream: Path, *, persist: bool = False) -> None:
    """Load `bitstream` with openFPGALoader: into the FPGA, or with `persist` into its flash memory."""
    if board.loader is None:
        raise InputError(f"this board names no `loader`: load {bitstream} with the board's own tool")
    program = shutil.which(tools.override("openFPGALoader") or "openFPGALoader")
    if program is None:
        raise ToolError(
            "openFPGALoader is not installed: 'apt install openfpgaloader', 'brew install openfpgaloader', "
            "or see https://trabucayre.github.io/openFPGALoader/guide/install.html"
        )
    options = ["--board", board.loader, *(["--write-flash"] if persist else [])]
    if status := subprocess.run([program, *options, str(bitstream.absolute())]).returncode:
        raise ToolError(
            f"openFPGALoader failed with status {status}: is the board plugged in, and permitted?"
        )
