"""`thinwire build`: a board's bitstream, or the area and Fmax of one core."""

import argparse
import json
from dataclasses import asdict, replace

from tqdm import tqdm

from thinwire.boards import bitstream, catalogue, flow
from thinwire.boards.board import Board
from thinwire.boards.parts import PARTS
from thinwire.cli import core_options
from thinwire.golden.errors import InputError
from thinwire.hdl.cores.catalogue import CORES


def configure(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("board", nargs="?", metavar="BOARD", help="a name from --list, or a board's .py file")
    what.add_argument("--list", action="store_true", help="show the known boards")
    what.add_argument("--core", choices=CORES, help="place and route this core on its own")
    parser.add_argument("--part", choices=PARTS, help="the FPGA for --core (default: ecp5-85f)")
    parser.add_argument("--baud", type=int, help="the UART's rate (default: the board's)")
    parser.add_argument("--mhz", type=float, help="the clock (default: the board's; 250 for a core)")
    parser.add_argument(
        "--placement-seed", type=int, metavar="N", help="nextpnr's seed (default: the board's)"
    )
    parser.add_argument("--json", action="store_true", help="report as JSON")
    core_options.add(parser, without=["mhz"])


def run(args: argparse.Namespace) -> None:
    if args.core:
        measure_core(args)
        return
    core_options.refuse(args)
    if args.part:
        raise InputError("--part goes with --core: a board has its own")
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


def measure_core(args: argparse.Namespace) -> None:
    if args.baud is not None:
        raise InputError("--baud is an option of a board, not of a core")
    mhz = 250 if args.mhz is None else args.mhz
    seed = 1 if args.placement_seed is None else args.placement_seed
    if not 1 <= mhz <= 1000:
        raise InputError(f"--mhz must be from 1 to 1,000, not {mhz:g}")
    choice, part = core_options.chosen(args.core, args), args.part or "ecp5-85f"
    with tqdm(bar_format=f"placing and routing {args.core}...", leave=False, disable=None):
        report = flow.measure(
            choice.build(), part, frequency=mhz * 1e6, seed=seed, placement_options=choice.placement
        )
    print(json.dumps({"core": args.core, **choice.parameters, **asdict(report)}) if args.json else report)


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
