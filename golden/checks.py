"""Checks of the arguments that users pass."""

import os
from collections.abc import Collection
from contextlib import suppress
from operator import index
from pathlib import Path
from typing import Any, TypeVar

from thinwire.golden.errors import InputError

Choice = TypeVar("Choice", bound=str)


def whole(name: str, value: Any, least: int | None = None, most: int | None = None) -> int:
    """`value` as an int, or an error that names it if it is no whole number within the limits."""
    try:
        number = index(value)
    except TypeError:
        raise InputError(f"{name} must be a whole number, not {value!r:.40}") from None
    if least is not None and number < least:
        raise InputError(f"{name} must be at least {least:,}, not {number:,}")
    if most is not None and number > most:
        raise InputError(f"{name} must be at most {most:,}, not {number:,}")
    return number


def one_of(name: str, value: object, choices: Collection[Choice]) -> Choice:
    """The choice that equals `value`, or an error that lists the choices."""
    for choice in choices:
        if isinstance(value, str) and value == choice:
            return choice
    raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r:.40}")


def listed(name: str, values: Any, *, ordered: bool = True) -> list[Any]:
    """Any iterable as a list, but for a string or bytes, and for a set if the order counts."""
    if ordered and isinstance(values, set | frozenset):
        raise InputError(f"{name} must be a list, not a set, which has no order: try sorted(...)")
    each = None
    if not isinstance(values, str | bytes | bytearray | memoryview):
        with suppress(TypeError):  # A single vector and an array without axes only seem to be iterable.
            each = iter(values)
    if each is None:
        raise InputError(f"{name} must be a list, not {values!r:.40}")
    return list(each)


def as_path(value: object) -> Path:
    """`value` as a path, or an error if no file could have it as its name."""
    name = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(name, str) or not name or "\0" in name:
        raise InputError(f"expected the path of a file, not {value!r:.40}")
    return Path(name)
