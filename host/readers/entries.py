"""What a format is given, and what it gives back: a file's text, cut into entries that are parsed singly."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn

from thinwire.golden.structures import ParseError, Structure

Parser = Callable[[str], Structure]


class Entry(NamedTuple):
    """The text of one structure, where it starts in its file, and how to parse it."""

    offset: int
    text: str
    parse: Parser
    id: str | None = None
    numbered: bool = True
    """False for a title or the like, which takes no number from the entries that follow."""


@dataclass
class Request:
    """The caller's options for one file, and the notices that reading it gave rise to."""

    column: str | int | None = None
    id: str | int | None = None
    header: bool = True
    ignore: tuple[str | int, ...] = ()
    separator: str | None = None
    notices: list[str] = field(default_factory=list)


def refusal(reason: str) -> Parser:
    """The parser of an entry that is already known to be bad."""

    def refuse(text: str) -> NoReturn:
        raise ParseError(reason)

    return refuse


def lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its offset. Only a line feed ends a line."""
    offset = 0
    for line in text.split("\n"):
        if line and not line.isspace():
            yield offset, line
        offset += len(line) + 1


def with_settings(name: str, **settings: object) -> str:
    """A format's name, and the keywords that its parser needs to read a query as the file was read."""
    return f"{name}:{json.dumps(settings, separators=(',', ':'))}"
