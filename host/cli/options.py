"""The options that choose a target and a space, which every command that computes shares."""

import argparse
from dataclasses import fields

from thinwire.driver.device import Device
from thinwire.driver.targets import connect
from thinwire.golden.codes.space import Space
from thinwire.golden.encodings.schemes import DEFAULT_SCHEME, SCHEMES


def add_target_options(parser: argparse.ArgumentParser, default: str = "golden") -> None:
    add = parser.add_argument_group("target").add_argument
    add(
        "--on",
        metavar="TARGET",
        default=default,
        help="golden, sim, sim:BOARD, a serial port or a pyserial URL (default: %(default)s)",
    )
    add("--baud", type=int, help="the rate that the board was built for")
    add("--waveform", metavar="FILE.vcd", help="record a simulation")


def add_space_options(parser: argparse.ArgumentParser, *, scheme: bool = True) -> None:
    add = parser.add_argument_group("space").add_argument
    add("--n", type=int, default=Space.n, help="the bits of a vector (default: %(default)s)")
    add("--m", type=int, default=Space.m, help="the ones of a symbol (default: %(default)s)")
    add("--seed", type=int, default=Space.seed, help="picks the symbols' ones (default: %(default)s)")
    if scheme:
        add("--scheme", choices=SCHEMES, default=DEFAULT_SCHEME, help="the encoding (default: %(default)s)")


def space_of(args: argparse.Namespace) -> Space:
    return Space(**{field.name: getattr(args, field.name) for field in fields(Space)})


def open_target(args: argparse.Namespace, space: Space | None = None) -> Device:
    """The device that the options name, for their space unless a file has fixed one."""
    return connect(args.on, space or space_of(args), baud=args.baud, waveform=args.waveform, progress=True)
