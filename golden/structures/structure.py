"""The one type that every reader makes and every encoding takes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from operator import index
from typing import Any, Self

from thinwire.golden.errors import InputError
from thinwire.golden.structures.canonical import fingerprint
from thinwire.golden.structures.parts import (
    MAX_DEPTH,
    MAX_SIZE,
    TOO_DEEP,
    TOO_LARGE,
    Edge,
    Head,
    Leaf,
    Link,
    Role,
)
from thinwire.golden.structures.printer import spell


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Structure:
    """A tree, or a graph with shared nodes or cycles, held flat and never changed.

    `heads[i]` is the head of node `i`, and `edges` holds `(parent, role, child)`. Node 0 is the root, and
    every node can be reached from it along edges. Edges are kept from the root outwards: each one's parent
    is the root or the child of an earlier edge. A role may repeat, and positions may leave gaps.

    Structures are equal when their fingerprints are. Node numbers and the order of edges do not count, nor
    do `id`, `text` and `format`. A node is only its head and its edges, so `f` equals `f()` and `[]` equals
    `{}`. `str()` gives call syntax that parses back to an equal structure.
    """

    heads: tuple[Head, ...]
    edges: tuple[Edge, ...]
    id: str | None = None
    """The name that a reader gave it."""
    format: str = "call"
    """The format that it was read in, in which `thinwire.parse` reads queries for it."""

    def __init__(self, heads: Iterable[Head], edges: Iterable[Edge] = ()) -> None:
        heads = tuple(heads)
        if not heads:
            raise InputError("a structure needs at least one node")
        for head in heads:
            if not (head is None or isinstance(head, (str, Leaf))):
                raise InputError(f"a head is a string, a vector or None, not {type(head).__name__}")
        vars(self).update(heads=heads, edges=_outwards(len(heads), edges))
        check_unicode("".join(self._names()))

    @classmethod
    def _parsed(cls, heads: Iterable[Head], edges: Iterable[Edge], text: str) -> Self:
        """Skip the checks, for the parser, which has made them as it went."""
        self = object.__new__(cls)
        vars(self).update(heads=tuple(heads), edges=tuple(edges), text=text)
        return self

    def with_source(
        self, *, id: str | None = None, text: str | None = None, format: str | None = None
    ) -> Self:
        """An equal structure with another `id`, `text` or `format`."""
        other = object.__new__(type(self))
        fields = vars(other)
        fields.update(vars(self))
        for name, value in ("id", id), ("text", text), ("format", format):
            if value is not None:
                fields[name] = value
        return other

    def sharing(self, parts: dict[Any, Any]) -> Self:
        """The same structure, made of the heads and edges in `parts`, which gains those that are new.

        The structures of one file repeat each other's, which are much of their memory.
        """
        other, share = self.with_source(), parts.setdefault
        vars(other).update(
            heads=tuple(map(share, self.heads, self.heads)), edges=tuple(map(share, self.edges, self.edges))
        )
        return other

    @cached_property
    def text(self) -> str:
        """The text that it was read from, or else its call syntax."""
        return str(self)

    @cached_property
    def fingerprint(self) -> bytes:
        """Sixteen bytes that stand for the whole structure, the same on every platform and version."""
        return fingerprint(self.heads, self.edges)

    @property
    def symbols(self) -> frozenset[str]:
        """Its heads and role names: the vocabulary that decoding it needs."""
        return frozenset(self._names())

    @property
    def links(self) -> list[Link]:
        """Its distinct edges as `(parent's head, role, child's head)`, from the root outwards."""
        heads = self.heads
        return list(dict.fromkeys((heads[parent], role, heads[child]) for parent, role, child in self.edges))

    @property
    def is_tree(self) -> bool:
        """Whether it has no shared node and no cycle."""
        return len(self.edges) < len(self.heads)

    def _names(self) -> list[str]:
        return [name for name in (*self.heads, *(edge[1] for edge in self.edges)) if isinstance(name, str)]

    def __eq__(self, other: object) -> bool:
        return self.fingerprint == other.fingerprint if isinstance(other, Structure) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __str__(self) -> str:
        return spell(self.heads, self.edges)

    def __repr__(self) -> str:
        return f"<Structure {self}>"


def check_unicode(text: str) -> None:
    """Refuse half of a surrogate pair, which has no UTF-8 spelling and so cannot be hashed or stored."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"{text[error.start]!a} is not a Unicode character") from None


def _role(role: Role) -> Role:
    if role is None or isinstance(role, str):
        return role
    if not 1 <= index(role) <= MAX_SIZE:
        raise InputError(f"positions run from 1 to {MAX_SIZE:,}, not {role}")
    return index(role)


def _outwards(nodes: int, edges: Iterable[Edge]) -> tuple[Edge, ...]:
    """Check the edges, and list them breadth first."""
    below: list[list[Edge]] = [[] for _ in range(nodes)]
    try:
        for count, (parent, role, child) in enumerate(edges):
            if count == MAX_SIZE:
                raise InputError(TOO_LARGE)
            if not (0 <= parent < nodes and 0 <= child < nodes):
                raise InputError(f"an edge joins nodes {parent} and {child}, but the last is {nodes - 1}")
            below[parent].append((index(parent), _role(role), index(child)))
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError("an edge is a node number, a name or position or None, and a node number") from None

    ordered: list[Edge] = []
    depths = {0: 0}
    queue = [0]
    for node in queue:
        ordered += below[node]
        for _, _, child in below[node]:
            if child not in depths:
                depths[child] = depths[node] + 1
                queue.append(child)
    if depths[queue[-1]] > MAX_DEPTH:
        raise InputError(TOO_DEEP)
    if len(queue) < nodes:
        raise InputError(f"node {min(set(range(nodes)) - set(queue))} cannot be reached from the root")
    return tuple(ordered)
