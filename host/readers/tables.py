"""CSV and TSV files: one column of expressions, or each row as a record."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from thinwire.golden.errors import InputError
from thinwire.golden.structures import ParseError, Structure
from thinwire.readers.entries import Entry, Parser, Request, refusal, with_settings
from thinwire.readers.records import record
from thinwire.readers.rows import SAMPLE, Row, find_separator, split, usual_width

_NUMBER = re.compile(r"[-+]?[0-9]*[.,]?[0-9]+")
_REMARK = re.compile(r"\w[\w ]* \([\w %]+\)")
_TITLE = "this looks like a title, not a row of the table; remove it, or use --skip-bad"


def entries(text: str, request: Request, *, expected: str, cell: Parser | None = None) -> Iterator[Entry]:
    """The records of a table or, if a column is asked for, that column's cells as `cell` reads them."""
    separator = request.separator or find_separator(text, expected)
    rows = list(split(text, separator))
    width = usual_width(rows[:SAMPLE])
    titles = _titles(rows[:SAMPLE], width, request.header)
    for row in rows[:titles]:
        yield Entry(row.offset, row.text, refusal(_TITLE), numbered=False)
    del rows[:titles]
    if not rows:
        return

    header = None
    if request.header and _has_header(rows[:SAMPLE], request):
        if rows[0].fault:
            raise ParseError.at(rows[0].fault, text, rows[0].offset)
        header = rows.pop(0).cells
        width = len(header)
    find = partial(_find, header=header, width=width)
    id_column = None if request.id is None else find(request.id)
    left_out = {id_column, *map(find, request.ignore)}
    if request.column is None:
        names = _names(header, width, left_out, rows, request)
        _note_expressions(names, rows[:SAMPLE], request)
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


def _titles(rows: list[Row], width: int, header: bool) -> int:
    """How many rows stand above the table: short ones, and those padded with empty cells."""
    filled = max((sum(map(bool, row.cells)) for row in rows), default=0)
    for count, row in enumerate(rows):
        short = any(any(other.cells[len(row.cells) : width]) for other in rows)
        lone = not any(row.cells[1:]) and filled > (1 if header else 2)
        if row.fault or not (short or lone):
            return count
    return 0


def _number(column: str | int) -> int | None:
    return int(column) if re.fullmatch(r"-?[0-9]{1,9}", str(column)) else None


def _find(column: str | int, header: list[str] | None, width: int) -> int:
    """The index of a column that is given by number from 1, or by name."""
    number = _number(column)
    if number is not None and 1 <= number <= width:
        return number - 1
    exact = [place for place, name in enumerate(header or ()) if name == str(column)]
    near = [place for place, name in enumerate(header or ()) if name.casefold() == str(column).casefold()]
    if len(places := exact or near) > 1:
        raise InputError(f"several columns are named {column!r}; give one by number")
    if places:
        return places[0]
    named = f", named {', '.join(repr(name[:40]) for name in header[:30])}" if header else ", with no header"
    raise InputError(f"there is no column {column!r}: the columns are 1 to {width}{named}")


def _has_header(rows: list[Row], request: Request) -> bool:
    """Whether the first row is a header. It is, unless a column given by number has an expression there."""
    named = any(_number(column) is None for column in (request.id, *request.ignore) if column is not None)
    number = None if request.column is None or named else _number(request.column)
    if number is None:
        return True
    if not 1 <= number <= len(rows[0].cells):
        return not rows[0].fault
    first = rows[0].cells[number - 1]
    if not any(mark in first for mark in '()[]{}"'):
        request.notices.append(
            f"took the first row, with {first!r}, as a header; if it is data, use --no-header"
        )
        return True
    if _REMARK.fullmatch(first):
        request.notices.append(
            f"took the first row, with {first!r}, as data; if it is a header, name the column"
        )
    return False


def _names(
    header: list[str] | None, width: int, left_out: set[int | None], rows: list[Row], request: Request
) -> list[str | None]:
    """The role of each column of a record, or None for one that is not encoded."""
    if len(left_out - {None}) == width:
        raise InputError("every column is left out, so there is nothing to encode")
    if header is None:
        return [None if column in left_out else str(column + 1) for column in range(width)]
    names = [None if column in left_out else name or None for column, name in enumerate(header)]
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise InputError(
                f"the header has {name!r} {count} times; if the first row is data, use --no-header"
            )
    rows = [row for row in rows if len(row.cells) >= width]
    for column, name in enumerate(header):
        if not name and column not in left_out and any(row.cells[column] for row in rows):
            raise InputError(
                f"the header has no name for column {column + 1}; leave it out with --id or --ignore, "
                "use --no-header if the first row is data, or remove the row if it is a title"
            )
    sample = list(zip(*(row.cells for row in rows[:SAMPLE]), strict=False))
    repeated = any(name and name in cells for name, cells in zip(header, sample, strict=False))
    if repeated or 2 * sum(map(bool, map(_NUMBER.fullmatch, header))) >= width:
        request.notices.append("took the first row as a header, but it looks like data; see --no-header")
    return names


def _note_expressions(names: Sequence[str | None], rows: list[Row], request: Request) -> None:
    """Whoever forgets to choose a column would otherwise get each expression as one long symbol."""
    for column, name in enumerate(names):
        cells = [row.cells[column] for row in rows if column < len(row.cells)]
        if name and 2 * sum(cell.endswith(")") and "(" in cell for cell in cells) > len(cells):
            request.notices.append(
                f"read each row as a record; to read the expressions instead, use --column {column + 1}"
            )
