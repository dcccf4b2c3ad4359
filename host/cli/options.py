"""The options that choose a target and a space, which every command that computes shares."""

import argparse
import os
from dataclasses import asdict, fields

from thinwire.driver.device import Device
from thinwire.driver.targets import connect
from thinwire.golden.codes.space import Space
from thinwire.golden.encodings.schemes import DEFAULT_SCHEME, SCHEMES
from thinwire.golden.errors import InputError
from thinwire.indexes.contents import Contents


def add_target_options(parser: argparse.ArgumentParser, default: str = "golden") -> None:
    add = parser.add_argument_group("target").add_argument
    add(
        "--on",
        metavar="TARGET",
        default=default,
        help="golden, sim, sim:BOARD, a serial port or a pyserial URL (default: %(default)s)",
    )
    add("--baud", type=int, help="the rate that the board was built for")
    add("--waveform", metavar="FILE.vcd", type=_waveform, help="record a simulation")


def _waveform(name: str) -> str:
    if os.path.isfile(name) and os.path.getsize(name) and not name.lower().endswith(".vcd"):
        raise argparse.ArgumentTypeError(f"{name} is not a .vcd file, and would be lost")
    return name


def add_space_options(parser: argparse.ArgumentParser, *, scheme: bool = True) -> None:
    """An option that is not given is None, since a file may fix it otherwise than the default does."""
    add = parser.add_argument_group("space").add_argument
    add("--n", type=int, help=f"the bits of a vector (default: {Space.n})")
    add("--m", type=int, help=f"the ones of a symbol (default: {Space.m})")
    add("--seed", type=int, help=f"picks the symbols' ones (default: {Space.seed})")
    if scheme:
        add("--scheme", choices=SCHEMES, help=f"the encoding (default: {DEFAULT_SCHEME})")


def space_of(args: argparse.Namespace) -> Space:
    options = {field.name: getattr(args, field.name) for field in fields(Space)}
    return Space(**{name: value for name, value in options.items() if value is not None})


def scheme_of(args: argparse.Namespace) -> str:
    return args.scheme or DEFAULT_SCHEME


def check_space_options(args: argparse.Namespace, path: str, contents: Contents) -> None:
    """Refuse options that contradict what an index has fixed."""
    for name, value in {**asdict(contents.vectors.space), "scheme": contents.scheme}.items():
        if (given := getattr(args, name, None)) not in (None, value):
            raise InputError(f"{path} has {name}={value}, so --{name} cannot be {given}")


def open_target(args: argparse.Namespace, space: Space | None = None) -> Device:
    """The device that the options name, for their space unless a file has fixed one."""
    return connect(args.on, space or space_of(args), baud=args.baud, waveform=args.waveform, progress=True)
