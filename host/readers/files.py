"""Reads whole files: picks the format, parses each entry, and gives every fault its place."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any

from thinwire.golden.checks import as_path, listed
from thinwire.golden.errors import InputError
from thinwire.golden.structures import ParseError, Structure
from thinwire.readers import tables
from thinwire.readers.entries import Entry, Request, lines
from thinwire.readers.formats import BY_EXTENSION, FORMATS, format_name, parse


class ReadWarning(UserWarning):
    """Something that was decided while reading a file, and that its owner should know."""


class SkippedWarning(ReadWarning):
    """`skip_bad` left `count` entries out; `first` is the fault of the first."""

    def __init__(self, count: int, first: ParseError) -> None:
        super().__init__(count, first)
        self.count, self.first = count, first

    def __str__(self) -> str:
        return (
            f"skipped {self.count} bad {'entry' if self.count == 1 else 'entries'}; the first: {self.first}"
        )


def read(
    path: str | os.PathLike[str],
    format: str | None = None,
    column: str | int | None = None,
    id: str | int | None = None,
    skip_bad: bool = False,
    header: bool = True,
    ignore: Iterable[str | int] = (),
    separator: str | None = None,
) -> list[Structure]:
    """Read every structure in a UTF-8 file, each with its `id`, `text` and `format`.

    The extension picks the format unless `format` is given. `column` picks a table's column of expressions;
    without it each row is a record. `id` names the column or JSON key that holds IDs, and `ignore` others
    to leave out. Columns are given by name, or by number from 1. A bad entry raises a `ParseError`, unless
    `skip_bad` is set: then one `SkippedWarning` says how many were left out.
    """
    path = as_path(path)
    several = isinstance(ignore, Iterable) and not isinstance(ignore, str)
    ignored: tuple[Any, ...] = tuple(listed("ignore", ignore, ordered=False)) if several else (ignore,)
    if not all(isinstance(name, (str, Integral)) for name in ignored):
        raise InputError(f"ignore takes names or numbers, not {ignore!r:.40}")
    request = Request(column, id, header, ignored, separator)
    structures = []
    parts: dict[Any, Any] = {}
    skipped = number = 0
    first = None
    text = read_text(path)
    try:
        name, entries = _entries(text, path.suffix.lower(), format, request)
        for entry in entries:
            number += entry.numbered
            try:
                structure = entry.parse(entry.text)
            except InputError as error:
                first = first or _place(error, entry, text, str(path))
                if not skip_bad:
                    raise first from None
                skipped += 1
                continue
            structures.append(
                structure.sharing(parts).with_source(
                    id=entry.id or structure.id or f"{path.name}#{number}",
                    text=entry.text.strip(" \n"),
                    format=name if structure.format == "call" else None,
                )
            )
        if not structures:
            raise first or InputError("; ".join(["the file holds no structures", *request.notices]))
    except ParseError as error:
        raise ParseError(error.reason, error.line, error.column, str(path)) from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    for notice in request.notices:
        warnings.warn(ReadWarning(f"{path}: {notice}"), stacklevel=2)
    if first:
        warnings.warn(SkippedWarning(skipped, first), stacklevel=2)
    return structures


def read_all(paths: Iterable[str | os.PathLike[str]], **options: Any) -> list[Structure]:
    """Read several files with the options of `read`. Where files share an ID, theirs start with the path."""
    files = [(path, read(path, **options)) for path in map(as_path, paths)]
    uses = Counter(id for _, structures in files for id in {structure.id for structure in structures})
    together = []
    for path, structures in files:
        if any(uses[structure.id] > 1 for structure in structures):
            structures = [
                structure.with_source(id=f"{path}#{str(structure.id).removeprefix(path.name + '#')}")
                for structure in structures
            ]
        together += structures
    return together


def read_text(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        before = bytes(error.object[: error.start]).decode()
        raise _not_text("this is not UTF-8 text", path, before) from None
    if "\0" in text:
        raise _not_text("a zero byte is not text", path, text.partition("\0")[0])
    return text


def _not_text(reason: str, path: Path, before: str) -> ParseError:
    error = ParseError.at(f"{reason}; save the file as UTF-8", before, len(before))
    return ParseError(error.reason, error.line, error.column, str(path))


def _entries(text: str, extension: str, format: str | None, request: Request) -> tuple[str, Iterator[Entry]]:
    """The name of the format that the entries are in, and the entries."""
    mark = request.separator
    if mark is not None and (not isinstance(mark, str) or len(mark) != 1 or mark in '"\r\n'):
        raise InputError(f"a separator is one character, and not a quote or a line end: {mark!r}")
    by_extension = BY_EXTENSION.get(extension)
    name = format_name(format) if format else by_extension
    if request.column is not None:
        # The file is a table, so a format that is not a table's describes its cells.
        if by_extension not in (None, "call") and not FORMATS[by_extension].separator and not format:
            raise InputError(f"--column is for tables, and this file is read as {name}")
        separators = [FORMATS[known].separator for known in (name, by_extension) if known]
        name = name if name and not FORMATS[name].separator else "call"
        expected = next(filter(None, separators), "\t")
        return name, tables.entries(text, request, expected=expected, cell=FORMATS[name].parse)
    if name is None:
        raise InputError(f"its extension names no format; use --format with one of {', '.join(FORMATS)}")
    chooses_fields = request.id is not None or request.ignore
    if format and ":" in format:
        as_query = partial(parse, format=format)
        if FORMATS[name].separator and by_extension in (None, "call"):
            # A table's own format knows its columns, so plain text needs no header: each line is a record.
            return name, (Entry(offset, line, as_query) for offset, line in lines(text))
        if not FORMATS[name].separator and not chooses_fields:
            return name, (entry._replace(parse=as_query) for entry in FORMATS[name].entries(text, request))
    if chooses_fields and not FORMATS[name].fields:
        raise InputError(f"--id and --ignore are for tables and JSON, and this file is read as {name}")
    return name, FORMATS[name].entries(text, request)


def _place(error: InputError, entry: Entry, text: str, path: str) -> ParseError:
    """Move an error from its place in an entry to its place in the file."""
    inner = error if isinstance(error, ParseError) else ParseError(str(error))
    start = ParseError.at(inner.reason, text, entry.offset)
    column = inner.column + (start.column - 1 if inner.line == 1 else 0)
    return ParseError(inner.reason, start.line + inner.line - 1, column, path)
