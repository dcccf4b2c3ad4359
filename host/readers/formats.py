"""The table of formats. A new format is a module of its own and one line here."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from thinwire.golden import structures
from thinwire.golden.errors import InputError
from thinwire.golden.structures import Structure
from thinwire.readers import calls, documents, graphs, records, tables
from thinwire.readers.entries import Entry, Request
from thinwire.readers.sexpr import PENN, SEXPR


class Format(NamedTuple):
    extensions: tuple[str, ...]
    entries: Callable[[str, Request], Iterator[Entry]]
    """Cuts a file into entries."""
    parse: Callable[..., Structure]
    """Reads one query. Its keywords are the settings that follow the name in `Structure.format`."""
    fields: bool = False
    """Whether entries have fields, for `id` and `ignore` to choose from."""
    separator: str | None = None
    """For a table, the separator that its name implies."""


def _table(separator: str, *extensions: str) -> Format:
    return Format(extensions, partial(tables.entries, expected=separator), records.parse, True, separator)


FORMATS = {
    "call": Format((".txt", ".call"), calls.entries, structures.parse),
    "sexpr": Format((".kif", ".sexp", ".sexpr", ".lisp", ".scm"), SEXPR.entries, SEXPR.parse),
    "penn": Format((".ptb", ".mrg", ".penn", ".tree", ".trees"), PENN.entries, PENN.parse),
    "penman": Format((".amr", ".penman"), graphs.entries, graphs.parse),
    "json": Format((".json",), documents.entries, documents.parse, fields=True),
    "jsonl": Format((".jsonl", ".ndjson"), documents.line_entries, documents.parse, fields=True),
    "csv": _table(",", ".csv", ".data"),
    "tsv": _table("\t", ".tsv", ".tab"),
}
BY_EXTENSION = {extension: name for name, format in FORMATS.items() for extension in format.extensions}


def format_name(format: str) -> str:
    """The name in `FORMATS` for a name, an extension such as `kif`, or a structure's `format`."""
    if not isinstance(format, str):
        raise InputError(f"a format is a name, such as 'sexpr', not {format!r:.40}")
    name = format.partition(":")[0].lower()
    name = BY_EXTENSION.get("." + name.removeprefix("."), name)
    if name not in FORMATS:
        raise InputError(f"there is no format {name!r}; choose from {', '.join(FORMATS)}")
    return name


def parse(text: str, format: str = "call") -> Structure:
    """Read one structure. To read a query as a file's structures were read, pass their `format`."""
    if not isinstance(text, str):
        raise InputError(f"parse takes a string, not {type(text).__name__}")
    name = format_name(format)
    _, colon, settings = format.partition(":")
    try:
        structure = FORMATS[name].parse(text, **(json.loads(settings) if colon else {}))
    except (TypeError, json.JSONDecodeError):
        raise InputError(f"the settings in the format {format!r} are damaged") from None
    return structure.with_source(text=text.strip(), format=format if colon else name)
