"""`thinwire build`: a board's bitstream."""

import argparse
import json
from dataclasses import asdict, replace

from tqdm import tqdm

from thinwire.boards import bitstream, catalogue
from thinwire.boards.board import Board


def configure(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("board", nargs="?", metavar="BOARD", help="a name from --list, or a board's .py file")
    what.add_argument("--list", action="store_true", help="show the known boards")
    parser.add_argument("--baud", type=int, help="the UART's rate (default: the board's)")
    parser.add_argument("--mhz", type=float, help="the clock (default: the board's)")
    parser.add_argument(
        "--placement-seed", type=int, metavar="N", help="nextpnr's seed (default: the board's)"
    )
    parser.add_argument("--json", action="store_true", help="report as JSON")


def run(args: argparse.Namespace) -> None:
    if args.list:
        show_boards(as_json=args.json)
        return
    clock = None if args.mhz is None else args.mhz * 1e6
    chosen = {"baud": args.baud, "clock": clock, "seed": args.placement_seed}
    board = replace(catalogue.load(args.board), **{k: v for k, v in chosen.items() if v is not None})
    folder = bitstream.folder_for(args.board)
    layout = "step {n} of {total}: {desc}"
    with tqdm(total=len(bitstream.STEPS), bar_format=layout, mininterval=0, leave=False, disable=None) as bar:

        def starting(step: str) -> None:
            bar.set_description_str(step, refresh=False)
            bar.update()

        report = bitstream.build(board, folder, starting=starting)
    path = bitstream.path_in(folder, board)
    if args.json:
        print(json.dumps({**summary(args.board, board), **asdict(report), "bitstream": str(path)}))
    else:
        print(f"{report}\nWrote {path}, which runs at {board.frequency / 1e6:g} MHz and {board.baud} baud")


def summary(name: str, board: Board) -> dict[str, str | int]:
    return {
        "board": name,
        "part": board.part.name,
        "clock": board.frequency,
        "baud": board.baud,
        "max_n": board.config.max_n,
    }


def show_boards(*, as_json: bool) -> None:
    boards = {name: catalogue.load(name) for name in catalogue.names()}
    if as_json:
        print(json.dumps([summary(name, board) for name, board in boards.items()]))
        return
    for name, board in boards.items():
        rates = f"{board.frequency / 1e6:5g} MHz {board.baud:8} baud"
        print(f"{name:14}{board.part.name:21}{rates}  n up to {board.config.max_n}")
