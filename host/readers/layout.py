"""Judges how a table is laid out: its titles, its header and its columns."""

import re
from collections import Counter
from collections.abc import Sequence

from thinwire.golden.errors import InputError
from thinwire.readers.entries import Request
from thinwire.readers.rows import SAMPLE, Row

_NUMBER = re.compile(r"[-+]?[0-9]*[.,]?[0-9]+")
_REMARK = re.compile(r"\w[\w ]* \([\w %]+\)")


def count_titles(rows: list[Row], width: int, header: bool) -> int:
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


def find_column(column: str | int, header: list[str] | None, width: int) -> int:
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


def has_header(rows: list[Row], request: Request) -> bool:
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


def column_roles(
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


def note_expressions(names: Sequence[str | None], rows: list[Row], request: Request) -> None:
    """Whoever forgets to choose a column would otherwise get each expression as one long symbol."""
    for column, name in enumerate(names):
        cells = [row.cells[column] for row in rows if column < len(row.cells)]
        if name and 2 * sum(cell.endswith(")") and "(" in cell for cell in cells) > len(cells):
            request.notices.append(
                f"read each row as a record; to read the expressions instead, use --column {column + 1}"
            )
