"""S-expressions, as in KIF, and Penn brackets, which are s-expressions without comments or strings."""

import re
from collections.abc import Iterator

from thinwire.golden.structures import MAX_DEPTH, MAX_SIZE, Edge, Head, ParseError, Structure
from thinwire.golden.structures.parts import TOO_DEEP, TOO_LARGE
from thinwire.readers.brackets import Brackets
from thinwire.readers.entries import Entry, Request, refusal

OUTSIDE = "expected '(': this text is outside any brackets"
UNCLOSED = "this bracket is never closed"

_COMMENT = r";.*+"
_STRING = r'"(?:[^"\\]++|\\[\s\S])*+"'
_ESCAPE = re.compile(r'\\(["\\])')


def unquote(string: str) -> str:
    return _ESCAPE.sub(r"\1", string[1:-1])


class Dialect:
    """`(head a b)` is `head(a, b)`. A list that starts with another list has no head."""

    def __init__(self, brackets: Brackets, token: str) -> None:
        self._brackets = brackets
        self._token = re.compile(token)

    def entries(self, text: str, request: Request) -> Iterator[Entry]:
        for start, end in self._brackets.spans(text):
            bracketed = text[start] == "("
            parse = self.parse if bracketed else refusal(OUTSIDE)
            yield Entry(start, text[start:end], parse, numbered=bracketed)

    def parse(self, text: str) -> Structure:
        heads: list[Head] = []
        edges: list[Edge] = []
        opened: list[tuple[int, int]] = []  # The node and offset of each open bracket.
        arguments: list[int] = []
        for token in self._token.finditer(text):
            kind, offset = token.lastgroup, token.start()
            if kind == "comment":
                continue
            if kind == "unclosed":
                raise ParseError.at("this string is never closed", text, offset)
            if not opened and (heads or kind == "close"):
                reason = f"expected one expression, such as (f a b), but {token[0][:40]!r} is outside it"
                raise ParseError.at(reason, text, offset)
            if kind == "close":
                opened.pop()
                continue
            head = None if kind == "open" else unquote(token[0]) if kind == "string" else token[0]
            if opened:
                parent = opened[-1][0]
                if head is not None and heads[parent] is None and not arguments[parent]:
                    heads[parent] = head
                    continue
                if len(opened) > MAX_DEPTH or len(edges) == MAX_SIZE:
                    raise ParseError.at(TOO_DEEP if len(opened) > MAX_DEPTH else TOO_LARGE, text, offset)
                arguments[parent] += 1
                edges.append((parent, arguments[parent], len(heads)))
            if kind == "open":
                opened.append((len(heads), offset))
            heads.append(head)
            arguments.append(0)
        if opened:
            raise ParseError.at(UNCLOSED, text, opened[-1][1])
        if not heads:
            raise ParseError("no structure")
        return Structure(heads, edges)


_ROUND = r"(?P<open>\()|(?P<close>\))"
SEXPR = Dialect(
    Brackets(comment=_COMMENT, string=_STRING),
    rf'{_ROUND}|(?P<word>[^\s();"]+)|(?P<comment>{_COMMENT})|(?P<string>{_STRING})|(?P<unclosed>")',
)
PENN = Dialect(Brackets(), rf"{_ROUND}|(?P<word>[^\s()]+)")
