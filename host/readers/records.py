"""A row of a table as a structure, `{column=cell, ...}`, and the queries that match such rows."""

import re
from collections.abc import Sequence
from itertools import product

from thinwire.golden import structures
from thinwire.golden.structures import ParseError, Structure
from thinwire.readers import documents, rows

_JSON = re.compile(r'\s*\{\s*"(?:[^"\\]|\\.)*+"\s*:')


def record(columns: Sequence[str | None], cells: Sequence[str]) -> Structure:
    """Columns named None are left out, and so are empty cells."""
    fields = [(name, cell) for name, cell in zip(columns, cells, strict=False) if name is not None and cell]
    edges = [(0, name, node) for node, (name, _) in enumerate(fields, 1)]
    return Structure([None, *(cell for _, cell in fields)], edges)


def parse(text: str, columns: Sequence[str | None] = (), separator: str = ",") -> Structure:
    """Read `name=value, ...`, with or without braces, or a JSON object, or a row like those of the file."""
    kept = [name for name in columns if name is not None]
    if text.lstrip().startswith("{") and text.rstrip().endswith("}"):
        return documents.parse(text) if _JSON.match(text) else structures.parse(text)
    name, equals, _ = text.partition("=")
    if not (equals and name.strip(' "') in kept):
        # A row may also lack the columns that were left out, such as a label that is to be predicted.
        for candidate, names in product((separator, ","), (columns,) if equals else (columns, kept)):
            found = list(rows.split(text, candidate))
            if names and [len(row.cells) for row in found] == [len(names)]:
                return record(names, found[0].cells)
    if not equals:
        row = f", or a row of {len(columns)} cells" if columns else ""
        raise ParseError(f"expected a record, such as '{kept[0] if kept else 'column'}=value, ...'{row}")
    try:
        return structures.parse(f"{{{text}}}")
    except ParseError as error:
        raise ParseError(error.reason, error.line, max(1, error.column - (error.line == 1))) from None
