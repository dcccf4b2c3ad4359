"""What a structure is made of, how large it may be, and the error for text that does not spell one."""

from typing import Self, TypeAlias

from thinwire.golden.errors import InputError

MAX_DEPTH = 400
"""The most edges on the shortest path from the root to any node."""

MAX_SIZE = 200_000
"""The most edges in one structure. A tree has one for every node but the root."""

TOO_DEEP = f"the structure is nested deeper than the limit of {MAX_DEPTH} levels"
TOO_LARGE = f"the structure is larger than the limit of {MAX_SIZE:,} parts"


class Leaf:
    """Something other than a symbol that can stand as a head, such as a vector.

    It is no `ABC`, because `isinstance` is slow for those, and encoding asks it of every head.
    """

    __slots__ = ()

    @property
    def fingerprint(self) -> bytes:
        """Bytes that are equal exactly when two leaves are."""
        raise NotImplementedError


class LeafName(Leaf):
    """A leaf read back from text. Only its fingerprint is known: it can be compared, but not encoded."""

    def __init__(self, fingerprint: bytes) -> None:
        self._fingerprint = fingerprint

    @property
    def fingerprint(self) -> bytes:
        return self._fingerprint


Head: TypeAlias = str | Leaf | None
"""A symbol, a leaf, or None for a bare list, set or record."""

Role: TypeAlias = str | int | None
"""A named role, a position from 1, or None for an unordered member."""

Edge: TypeAlias = tuple[int, Role, int]
"""Parent, role and child; the nodes are given by number."""

Link: TypeAlias = tuple[Head, Role, Head]
"""An edge with its nodes given by their heads, which is all that a digest's chunk knows of it."""


class ParseError(InputError):
    """A fault at a place in a text. Lines and columns count from 1."""

    def __init__(self, reason: str, line: int = 1, column: int = 1, path: str | None = None) -> None:
        super().__init__(reason, line, column, path)
        self.reason, self.line, self.column, self.path = reason, line, column, path

    def __str__(self) -> str:
        place = f"line {self.line}, column {self.column}: {self.reason}"
        return f"{self.path}, {place}" if self.path else place

    @classmethod
    def at(cls, reason: str, text: str, offset: int) -> Self:
        """The error for the character `text[offset]`."""
        return cls(reason, text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset))
