"""`thinwire serve`: a simulated board that other programs reach as they would a real one."""

import argparse
from contextlib import closing
from functools import partial

from thinwire.golden.checks import whole
from thinwire.sim.server import Server
from thinwire.sim.targets import open_sim


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The first line printed is the target to connect to. Ctrl-C ends the server."
    parser.add_argument("--board", help="a board's name or .py file (default: the accelerator of `sim`)")
    parser.add_argument("--baud", type=int, help="the rate to build the board for (default: its own)")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--port", type=int, default=0, help="on 127.0.0.1 (default: 0, which is any free one)")
    where.add_argument("--pty", action="store_true", help="serve on a pseudo-terminal, and not on a socket")


def run(args: argparse.Namespace) -> None:
    port = whole("the port", args.port, 0, 65_535)
    with closing(open_sim(args.board, built_baud=args.baud)) as pipe:
        server = Server(pipe, partial(print, flush=True))
        if args.pty:
            server.on_terminal()
        server.on_socket(port)
