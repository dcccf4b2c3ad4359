"""Reads call syntax: `f(a, role=g(b))`, `[a, b]`, `{a, b}`, `f{a, b}`, `"quoted"`, `#1=shared` and `#1#`."""

import json
import re
from collections.abc import Iterator
from operator import length_hint

from thinwire.golden.errors import InputError
from thinwire.golden.structures.parts import (
    MAX_DEPTH,
    MAX_SIZE,
    TOO_DEEP,
    TOO_LARGE,
    Edge,
    Head,
    LeafName,
    ParseError,
    Role,
)
from thinwire.golden.structures.structure import Structure, check_unicode

# Splitting at marks leaves words and marks in turn. A quoted symbol counts as a mark.
_MARK = re.compile(r'([][(){},=]|"(?:[^"\\]++|\\.)*+"?)', re.DOTALL)
_MOST_MARKS = 8 * MAX_SIZE
_LABEL = re.compile(r"#[0-9]+")
_REFERENCE = re.compile(r"#[0-9]+#")
_POSITION = re.compile(r"@(?:[1-9][0-9]{0,8})?")
_LEAF = re.compile(r"#<((?:[0-9a-f]{2})*)>")
_CLOSING = {"(": ")", "[": "]", "{": "}"}


class _Fault(Exception):
    """A reason, and how many words and marks back from the last one read it lies."""


def parse(text: str) -> Structure:
    """Read one structure in call syntax, or raise a `ParseError` with its line and column."""
    pieces = _MARK.split(text, _MOST_MARKS)
    if len(pieces) > 2 * _MOST_MARKS:
        raise ParseError(TOO_LARGE)
    pieces.append("")
    unread = iter(pieces)
    try:
        check_unicode(text)
        return _read(unread, text.strip())
    except _Fault as fault:
        reason, back = fault.args
        at = len(pieces) - length_hint(unread) - 1 - back
        offset = sum(map(len, pieces[: at + 1])) - len(pieces[at].lstrip())
        raise ParseError.at(reason, text, offset) from None
    except InputError as error:
        raise ParseError(str(error)) from None


def _read(pieces: Iterator[str], text: str) -> Structure:
    heads: list[Head] = []
    edges: list[Edge] = []
    labels: dict[str, int] = {}
    references: list[tuple[int, Role, str, int]] = []
    # The open bracket: its node, its closing mark, its last position, and how many pieces follow it.
    parent, closing, position, opened = -1, "", 0, 0
    outer: list[tuple[int, str, int, int]] = []
    # The argument being read. Its role is 0 until one is given, and it is `done` after its closing bracket.
    head: Head = None
    role: Role = 0
    done = labelled = False
    previous = ""

    for word, mark in zip(pieces, pieces, strict=True):
        reference = ""
        if word and (word := " ".join(word.split())):
            if done or head is not None:
                raise _Fault(_expected(closing, word), 1)
            head = word
            if word[0] in "#@":
                if mark == "=" and _LABEL.fullmatch(word):
                    if word in labels:
                        raise _Fault(f"{word}= is defined twice", 1)
                    labels[word], head, labelled, previous = len(heads), None, True, mark
                    continue
                if mark == "=" and closing and role == 0 and not labelled and _POSITION.fullmatch(word):
                    role, head, previous = int(word[1:]) if word[1:] else None, None, mark
                    if role and role > MAX_SIZE:
                        raise _Fault(TOO_LARGE, 1)
                    position = role or position
                    continue
                if leaf := _LEAF.fullmatch(word):
                    head = LeafName(bytes.fromhex(leaf[1]))
                elif _REFERENCE.fullmatch(word):
                    if labelled or not closing or mark not in (",", closing, ""):
                        raise _Fault(f"{word} must stand alone, as an argument", 1)
                    reference = word

        if mark == "=":
            if not (closing and isinstance(head, str) and role == 0) or labelled:
                raise _Fault("'=' belongs inside brackets, after one role's name", 0)
            role, head, previous = head, None, mark
            continue
        if mark[:1] == '"':
            if done or head is not None:
                raise _Fault(_expected(closing, mark), 0)
            head = _unquote(mark)
            continue

        opens = mark in _CLOSING
        if opens:
            if done or (mark == "[" and head is not None):
                raise _Fault(_expected(closing, mark), 0)
            if mark == "(" and head is None:
                raise _Fault("'(' needs a head before it, as in f(a, b); is this an s-expression?", 0)
        elif mark != closing and not (mark == "," and closing):
            if not mark:
                raise _Fault(f"this bracket is never closed by '{closing}'", opened - length_hint(pieces))
            raise _Fault(_expected(closing, mark), 0)

        if opens or head is not None:
            if closing:
                if role == 0:
                    role = None if closing == "}" else (position := position + 1)
                if len(outer) > MAX_DEPTH:
                    raise _Fault(TOO_DEEP, 1)
                if len(edges) + len(references) == MAX_SIZE or position > MAX_SIZE:
                    raise _Fault(TOO_LARGE, 1)
                if reference:
                    references.append((parent, role, reference, length_hint(pieces)))
                else:
                    edges.append((parent, role, len(heads)))
            if not reference:
                heads.append(head)
        elif not done and (mark == "," or previous not in _CLOSING):
            raise _Fault(f"expected a symbol or a bracket before '{mark}'" if mark else "no structure", 0)

        head, role, done, labelled, previous = None, 0, False, False, mark
        if opens:
            outer.append((parent, closing, position, opened))
            parent, closing, position, opened = len(heads) - 1, _CLOSING[mark], 0, length_hint(pieces)
        elif mark and mark != ",":
            parent, closing, position, opened = outer.pop()
            done = True

    if not references:
        return Structure._parsed(heads, edges, text)
    for parent, role, reference, following in references:
        if reference[:-1] not in labels:
            raise _Fault(f"{reference} refers to no {reference[:-1]}=", following + 1)
        edges.append((parent, role, labels[reference[:-1]]))
    return Structure(heads, edges).with_source(text=text)


def _expected(closing: str, found: str) -> str:
    wanted = f"',' or '{closing}'" if closing else "the end of the structure"
    return f"expected {wanted}, found {found[:40]!r}"


def _unquote(quoted: str) -> str:
    try:
        symbol: str = json.loads(quoted, strict=False)
        check_unicode(symbol)
    except ValueError:
        raise _Fault("this quoted symbol is never closed, or has an escape that JSON lacks", 0) from None
    return symbol
