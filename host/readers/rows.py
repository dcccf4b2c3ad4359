"""Cuts CSV and TSV text into rows and cells."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from thinwire.golden.errors import InputError

SEPARATORS = ",\t;|"
SAMPLE = 100
"""How many rows are looked at to judge the layout of a table."""


class Row(NamedTuple):
    offset: int
    text: str
    cells: list[str]
    fault: str | None = None


def split(text: str, separator: str) -> Iterator[Row]:
    """The rows that are not empty, with the space around each cell removed."""
    # The module's own limit on a cell is lower than ours on a structure, and can only be set globally.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = [line + "\n" for line in text.split("\n")]
    offsets = [0, *accumulate(map(len, lines))]
    at = width = 0
    while at < len(lines):
        base = at
        source = map(lines.__getitem__, range(base, len(lines)))
        reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
        while at < len(lines) and at == base + reader.line_num:
            fault = None
            try:
                cells = next(reader)
            except csv.Error:
                cells, fault = [], "a quoted cell is never closed, or goes on after its closing quote"
            end = at + 1 if fault else base + reader.line_num
            if separator == "\t" and (fault or _separate_rows(lines[at:end], width)):
                # Many TSV files have no quoting, and a quote in them is only a character.
                cells, fault, end = lines[at].split("\t"), None, at + 1
            cells = [cell.strip() for cell in cells]
            if fault or any(cells):
                width = len(cells)
                yield Row(offsets[at], text[offsets[at] : offsets[end] - 1], cells, fault)
            at = end


def _separate_rows(lines: list[str], width: int) -> bool:
    """Whether lines that quotes seem to join are each as wide as the row above, if there is one."""
    if len(lines) == 1 or "\t" not in lines[0]:
        return False
    return len({line.count("\t") + 1 for line in lines} | ({width} - {0})) == 1


def usual_width(rows: Iterable[Row]) -> int:
    """The commonest number of cells; of several, that of the earliest row."""
    widths = Counter(len(row.cells) for row in rows if not row.fault)
    return max(widths, key=widths.__getitem__, default=0)


def find_separator(text: str, expected: str) -> str:
    """The separator that cuts the most rows into the same number of cells without cutting any bracket."""
    sample = "\n".join(text.lstrip().split("\n", SAMPLE)[:SAMPLE])
    scores = {}
    for separator in SEPARATORS:
        rows = list(split(sample, separator))
        width = usual_width(rows)
        score = sum(len(row.cells) == width and all(map(_balanced, row.cells)) for row in rows)
        if width > 1 and (separator == expected or 2 * score > len(rows)):
            scores[separator] = score
    best = [separator for separator, score in scores.items() if score == max(scores.values())]
    if "\t" in best:
        return "\t"
    if len(best) > 1:
        raise InputError(
            f"both {best[0]!r} and {best[1]!r} could separate the cells; choose with --separator"
        )
    return best[0] if best else expected


def _balanced(cell: str) -> bool:
    return sum(map(cell.count, "([{")) == sum(map(cell.count, ")]}"))
