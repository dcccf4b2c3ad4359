"""`thinwire flash`: load what `thinwire build` made."""

import argparse
import shlex

from thinwire.boards import bitstream, catalogue
from thinwire.golden.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("board", metavar="BOARD", help="a name from 'build --list', or a board's .py file")
    parser.add_argument("--persist", action="store_true", help="write the flash memory, to outlast power-off")


def run(args: argparse.Namespace) -> None:
    board = catalogue.load(args.board)
    path = bitstream.path_in(bitstream.folder_for(args.board), board)
    if not path.is_file():
        raise InputError(f"there is no {path}: first run thinwire build {shlex.quote(args.board)}")
    bitstream.flash(board, path, persist=args.persist)
