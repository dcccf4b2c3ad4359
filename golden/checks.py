"""Checks of the arguments that users pass."""

from collections.abc import Collection
from operator import index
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
