"""Finds a board by its name, or in a user's file."""

import pkgutil
import runpy
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from thinwire.boards import known
from thinwire.golden.errors import InputError

if TYPE_CHECKING:
    from thinwire.boards.board import Board


def names() -> list[str]:
    """The known boards. Listing them does not import Amaranth."""
    return sorted(found.name.replace("_", "-") for found in pkgutil.iter_modules(known.__path__))


def module(name: str) -> str:
    """The module that defines a known board."""
    return f"{known.__name__}.{name.replace('-', '_')}"


def load(name: str, *, baud: int | None = None) -> "Board":
    """The known board `name`, or the `BOARD` that the Python file `name` defines, at `baud` if given."""
    from thinwire.boards.board import Board

    if name in names():
        board = import_module(module(name)).BOARD
    elif Path(name).suffix == ".py":
        try:
            board = runpy.run_path(name).get("BOARD")
        except Exception as error:
            raise InputError(f"cannot load the board in {name}: {type(error).__name__}: {error}") from error
    else:
        raise InputError(f"unknown board {name!r}: choose {', '.join(names())}, or give a board's .py file")
    if not isinstance(board, Board):
        raise InputError(f"{name} must set BOARD to a thinwire.boards.board.Board")
    return board if baud is None else replace(board, baud=baud)
