"""The `thinwire` command. Each subcommand is the module of that name, with `configure` and `run`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from thinwire.golden.errors import Error

COMMANDS = {
    "demo": "encode and search a small example, and check it against the golden model",
    "index": "encode files of structures into an index",
    "search": "find the structures of an index that are most like a query",
    "compare": "score the similarity of two structures, or of two files pair by pair",
    "paper": "regenerate the paper's tables and figures, and check them against it",
    "encode": "encode files of structures into a file of vectors",
    "decode": "rebuild structures from their vectors and a vocabulary",
    "info": "describe a target or an index",
    "export": "write a core as Verilog",
    "verify": "check a target, or your own core in Verilog, against the golden model",
    "build": "build a bitstream for a board, or report a core's area and Fmax",
    "flash": "load a board with the bitstream built for it",
    "serve": "offer a simulated board on a loopback socket or a pseudo-terminal",
}


class Parser(argparse.ArgumentParser):
    """Reports a usage error on one line, like every other error."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"thinwire: {message} (see '{self.prog} --help')\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand, and return the exit status."""
    argv = sys.argv[1:] if argv is None else argv
    parser = Parser(prog="thinwire", description="Context-Dependent Thinning in gateware and in NumPy.")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        # Only the chosen module is imported: some of them load Amaranth, which is slow to start.
        if name in argv[:1]:
            module = import_module(f"{__name__}.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has gone, as `head` does. Keep Python from flushing into the closed pipe on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (Error, OSError) as error:
        print("thinwire:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except MemoryError:
        print("thinwire: out of memory", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("thinwire: interrupted", file=sys.stderr)
        return 130
    return int(status or 0)
