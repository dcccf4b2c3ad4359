"""JSON and JSON Lines."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from thinwire.golden.errors import InputError
from thinwire.golden.structures import MAX_DEPTH, ParseError, Structure
from thinwire.golden.structures.objects import from_object
from thinwire.golden.structures.parts import TOO_DEEP
from thinwire.readers.entries import Entry, Request, lines, with_settings

_TOKEN = re.compile(r'[][{},]|"(?:[^"\\\n]++|\\.)*+"?')
_SPACE = " \t\r\n"


def parse(text: str, ignore: Sequence[str] = ()) -> Structure:
    return _convert(_load(text), ignore)


def entries(text: str, request: Request) -> Iterator[Entry]:
    """The elements of a file's array, or else its one value."""
    body = text.lstrip(_SPACE)
    whole = [(len(text) - len(body), body)] if body else []
    return _entries(_elements(text) if body.startswith("[") else whole, request)


def line_entries(text: str, request: Request) -> Iterator[Entry]:
    return _entries(lines(text), request)


def _entries(pieces: Iterable[tuple[int, str]], request: Request) -> Iterator[Entry]:
    ignore = sorted({str(key) for key in (*request.ignore, request.id) if key is not None})
    format = with_settings("json", ignore=ignore) if ignore else "json"
    unseen = set(ignore)

    def parse_entry(text: str) -> Structure:
        value = _load(text)
        fields = value if isinstance(value, dict) else {}
        unseen.difference_update(fields)
        name = None if request.id is None else fields.get(str(request.id))
        if request.id is not None and (name == "" or not isinstance(name, (str, float))):
            raise ParseError(f"this entry has no string or number under {request.id!r} to be its ID")
        id = None if name is None else str(from_object(name).heads[0])
        return _convert(value, ignore).with_source(id=id, format=format)

    found = [Entry(offset, piece, parse_entry) for offset, piece in pieces]
    yield from found
    if found and unseen:
        raise InputError(f"no entry has the key {min(unseen)!r}")


def _elements(text: str) -> Iterator[tuple[int, str]]:
    """Cut an array at its own commas, so that one bad element does not spoil the others."""
    closing: list[str] = []
    start = opening = text.index("[") + 1
    for token in _TOKEN.finditer(text, start):
        mark = token[0]
        if mark in ("[", "{"):
            closing.append("]" if mark == "[" else "}")
            if len(closing) > 100 * MAX_DEPTH:
                raise ParseError.at(TOO_DEEP, text, start)
        elif closing and mark == closing[-1]:
            closing.pop()
        elif not closing and mark in (",", "]"):
            element = text[start : token.start()].lstrip(_SPACE)
            if element or mark == "," or start > opening:
                yield token.start() - len(element), element
            start = token.end()
            if mark == "]":
                if not text[start:].strip(_SPACE):
                    return
                break
        elif mark in ("]", "}"):
            break
    # The array itself is broken, and no later element can be told from its neighbours. Say where.
    _load(text)
    raise ParseError("not JSON")


def _load(text: str) -> object:
    try:
        return json.loads(text, parse_int=str, object_pairs_hook=_object)
    except RecursionError:
        raise ParseError(TOO_DEEP) from None
    except json.JSONDecodeError as error:
        hint = "; for one value a line, use --format jsonl" if error.msg == "Extra data" else ""
        raise ParseError(
            f"not JSON: {error.msg.removesuffix(' at')}{hint}", error.lineno, error.colno
        ) from None


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ParseError(f"an object has the key {key!r} twice")
    return fields


def _convert(value: object, ignore: Sequence[str]) -> Structure:
    if ignore and isinstance(value, dict):
        value = {key: field for key, field in value.items() if key not in ignore}
    return from_object(value)
