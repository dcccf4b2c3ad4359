"""The options that choose a core's parameters, for every command that takes a core."""

import argparse
from collections.abc import Collection
from typing import Any

from thinwire.golden.errors import InputError
from thinwire.hdl.cores.catalogue import CORES, OPTIONS, Choice, choose, defaults


def add(parser: argparse.ArgumentParser, *, without: Collection[str] = ()) -> None:
    """Add every core's options, `without` those whose names the command uses itself."""
    group = parser.add_argument_group(
        "a core's options", "In brackets: the cores that take it, with defaults."
    )
    known = {core: defaults(core) for core in CORES}
    for name, option in OPTIONS.items():
        uses = [
            core if options[name] is None else f"{core} {options[name]}"
            for core, options in known.items()
            if name in options
        ]
        if name not in without:
            text = f"{option.meaning} [{', '.join(uses)}]"
            group.add_argument(
                f"--{name}", dest=f"core_{name}", metavar=name.upper(), type=option.read, help=text
            )


def chosen(core: str, args: argparse.Namespace) -> Choice:
    """The core with the options given. One that it does not have is refused."""
    return choose(core, **_given(args))


def refuse(args: argparse.Namespace) -> None:
    """For a command that was given no core."""
    for name in _given(args):
        raise InputError(f"--{name} is an option of a core, and no core was named")


def _given(args: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name in OPTIONS if (value := getattr(args, f"core_{name}", None)) is not None}
