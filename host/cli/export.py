"""`thinwire export`: a core as Verilog."""

import argparse
from pathlib import Path

from thinwire.boards import tools
from thinwire.cli import core_options
from thinwire.golden.errors import InputError
from thinwire.hdl.cores.catalogue import CORES
from thinwire.hdl.export.testbench import to_testbench
from thinwire.hdl.export.verilog import to_verilog


def configure(parser: argparse.ArgumentParser) -> None:
    summaries = "; ".join(f"{name} {core.summary}" for name, core in CORES.items())
    parser.add_argument("core", metavar="CORE", choices=CORES, help=summaries)
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE.v", help="the file to write"
    )
    parser.add_argument("--name", help="the module's name (default: thinwire_CORE)")
    parser.add_argument(
        "--testbench",
        nargs="?",
        const=True,
        type=Path,
        metavar="FILE.v",
        help="also write a self-checking testbench (default: FILE_tb.v)",
    )
    core_options.add(parser)


def yosys(script: str, folder: Path) -> None:
    tools.run("yosys", [*tools.packaged("yosys"), "-q", script], folder)


def run(args: argparse.Namespace) -> None:
    choice, output, testbench = core_options.chosen(args.core, args), args.output, args.testbench
    if testbench is True:
        testbench = output.parent / f"{output.stem}_tb{output.suffix}"
    if testbench and testbench.resolve() == output.resolve():
        raise InputError("the testbench needs a file of its own")
    texts = {output: to_verilog(choice, yosys, args.name)}
    if testbench:
        texts[testbench] = to_testbench(choice, args.name)
    for path, text in texts.items():
        path.write_text(text, encoding="utf-8", newline="\n")
        print(f"Wrote {path}")
