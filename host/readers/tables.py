"""CSV and TSV files: one column of expressions, or each row as a record."""

from collections.abc import Iterator, Sequence
from functools import partial

from thinwire.golden.structures import ParseError, Structure
from thinwire.readers import layout
from thinwire.readers.entries import Entry, Parser, Request, refusal, with_settings
from thinwire.readers.records import record
from thinwire.readers.rows import SAMPLE, Row, find_separator, split, usual_width

_TITLE = "this looks like a title, not a row of the table; remove it, or use --skip-bad"


def entries(text: str, request: Request, *, expected: str, cell: Parser | None = None) -> Iterator[Entry]:
    """The records of a table or, if a column is asked for, that column's cells as `cell` reads them."""
    separator = request.separator or find_separator(text, expected)
    rows = list(split(text, separator))
    width = usual_width(rows[:SAMPLE])
    titles = layout.count_titles(rows[:SAMPLE], width, request.header)
    for row in rows[:titles]:
        yield Entry(row.offset, row.text, refusal(_TITLE), numbered=False)
    del rows[:titles]
    if not rows:
        return

    header = None
    if request.header and layout.has_header(rows[:SAMPLE], request):
        if rows[0].fault:
            raise ParseError.at(rows[0].fault, text, rows[0].offset)
        header = rows.pop(0).cells
        width = len(header)
    find = partial(layout.find_column, header=header, width=width)
    id_column = None if request.id is None else find(request.id)
    left_out = {id_column, *map(find, request.ignore)}
    if request.column is None:
        names = layout.column_roles(header, width, left_out, rows, request)
        layout.note_expressions(names, rows[:SAMPLE], request)
        format = with_settings("csv", columns=names, separator=separator)
    else:
        column = find(request.column)

    for row in rows:
        if fault := row.fault or _fault(row.cells, width, header, id_column):
            yield Entry(row.offset, row.text, refusal(fault))
            continue
        name = None if id_column is None else row.cells[id_column]
        if cell is None:
            yield Entry(row.offset, row.text, partial(_record, names, row.cells, format), name)
        else:
            yield _expression(row, column, cell, name)


def _record(names: Sequence[str | None], cells: list[str], format: str, text: str) -> Structure:
    return record(names, cells).with_source(format=format)


def _expression(row: Row, column: int, parse: Parser, name: str | None) -> Entry:
    """The entry for one cell, placed where the cell starts in its row."""
    start = end = 0
    for cell in row.cells[: column + 1]:
        written = cell if cell in row.text[end:] else cell.replace('"', '""')
        start = max(end, row.text.find(written, end))
        end = start + len(written)
    return Entry(row.offset + start, cell, parse if written == cell else partial(_quoted, parse), name)


def _quoted(parse: Parser, cell: str) -> Structure:
    """Parse a cell whose quotes are doubled in the file, and count them twice in an error's column."""
    try:
        return parse(cell)
    except ParseError as error:
        doubled = cell.split("\n")[error.line - 1].count('"', 0, error.column - 1)
        raise ParseError(error.reason, error.line, error.column + doubled) from None


def _fault(cells: list[str], width: int, header: list[str] | None, id_column: int | None) -> str | None:
    if len(cells) < width or any(cells[width:]):
        hint = "; put quotes around a cell that holds the separator" if len(cells) > width else ""
        return f"the table has {width} columns, but this row has {len(cells)}{hint}"
    if cells == header:
        return "this row repeats the header"
    if id_column is not None and not cells[id_column]:
        return "this row's ID is empty"
    return None
