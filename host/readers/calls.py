"""Files of call syntax, one structure a line."""

import re
from collections.abc import Iterator

from thinwire.golden.structures import parse
from thinwire.readers.entries import Entry, Request, lines, refusal

_COMMENT = re.compile(r"\s*#(?![0-9]+\s*=|<)")
# Symbols may have several words, so an ID or a sentence before a tab would silently join the head.
_TWO_CELLS = re.compile(r'\s*+[^][(){}"\t]++\t\s*+[^\s({]')
_TABLE = refusal("a tab divides this line; to read a table, choose its column with --column")


def entries(text: str, request: Request) -> Iterator[Entry]:
    for offset, line in lines(text):
        if not _COMMENT.match(line):
            yield Entry(offset, line, _TABLE if "\t" in line and _TWO_CELLS.match(line) else parse)
