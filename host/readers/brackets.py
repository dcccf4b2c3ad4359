"""Cuts a file into its outermost round brackets, for s-expressions, Penn trees and PENMAN."""

import re
from collections.abc import Iterator

from thinwire.golden.structures import MAX_DEPTH


class Brackets:
    """One notation, given by patterns for its comments and strings, inside which brackets do not count."""

    def __init__(self, *, comment: str = "(?!)", string: str = "(?!)") -> None:
        self._token = re.compile(rf"[()]|{comment}|{string}")
        self._blank = re.compile(rf"(?:\s++|{comment})*+")

    def skip(self, text: str, offset: int) -> int:
        """The next offset that is neither white space nor comment."""
        blank = self._blank.match(text, offset)
        return blank.end() if blank else offset

    def end(self, text: str, start: int, hopeless: set[int]) -> int | None:
        """The offset after the bracket that closes the one at `start`, or None if unclosed or too deep.

        Other brackets that turn out to have none are added to `hopeless`, so that a file with many faults
        is not read to its end once for each.
        """
        opened = []
        for token in self._token.finditer(text, start):
            if token[0] == "(":
                opened.append(token.start())
                if len(opened) > 2 * (MAX_DEPTH + 1):
                    del opened[MAX_DEPTH:]
                    break
            elif token[0] == ")":
                opened.pop()
                if not opened:
                    return token.end()
        hopeless.update(opened)
        return None

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """The start and end of each entry, good or bad.

        Where brackets do not balance, indentation shows how far the damage goes: the bad entry runs up to
        the next bracket that opens a line no further in. So a bracket that closes too early never leaves
        the first half of an entry standing as if it were whole.
        """
        hopeless: set[int] = set()
        block: list[tuple[int, int]] = []
        margin = last = 0
        while (start := self.skip(text, last)) < len(text):
            newline = text.rfind("\n", last, start)
            indent = start - newline - 1
            if not block or (newline >= 0 and indent <= margin and text[start] != ")"):
                yield from block
                block, margin = [], indent
            end = self.end(text, start, hopeless) if text[start] == "(" and start not in hopeless else None
            if end is None:
                resume = re.compile(rf"\n[^\S\n]{{0,{margin}}}\(").search(text, start)
                last = resume.start() if resume else len(text)
                yield block[0][0] if block else start, last
                block = []
            else:
                block.append((start, last := end))
        yield from block
