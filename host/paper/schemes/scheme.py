"""What every scheme can do, and the storage that each is given."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from thinwire.golden.structures import Edge, Head, Role, Structure

BITS = 10_000
"""The storage of one code."""
NUMBERS = BITS // 16
"""The half-precision numbers that fit it."""

Codes = NDArray[Any]
"""A code to a row."""


class Node(NamedTuple):
    """A tree, in the recursive form that the schemes work on."""

    head: Head
    parts: tuple[tuple[Role, "Node"], ...] = ()

    @classmethod
    def of(cls, structure: Structure, node: int = 0) -> "Node":
        below = [
            (role, cls.of(structure, child)) for parent, role, child in structure.edges if parent == node
        ]
        return cls(structure.heads[node], tuple(below))

    @property
    def height(self) -> int:
        return max((1 + part.height for _, part in self.parts), default=0)

    def walk(self) -> Iterator["Node"]:
        yield self
        for _, part in self.parts:
            yield from part.walk()

    def structure(self) -> Structure:
        nodes = [self]
        edges: list[Edge] = []
        for number, node in enumerate(nodes):
            for role, part in node.parts:
                edges.append((number, role, len(nodes)))
                nodes.append(part)
        return Structure([node.head for node in nodes], edges)


class Scheme(ABC):
    """A way to hold structures in codes of a fixed size.

    `known` are the structures that it may learn or keep chunks of. Of `others`, it sees only the vocabulary.
    """

    name: str
    storage: str

    def __init__(self, known: Sequence[Structure], others: Sequence[Structure] = ()) -> None:
        self.known = [Node.of(structure) for structure in known]
        nodes = [node for tree in (*self.known, *map(Node.of, others)) for node in tree.walk()]
        self.height = max(node.height for node in nodes)
        self.roles = {node.head: [role for role, _ in node.parts] for node in nodes if node.head is not None}
        """The roles that each symbol takes as a head."""
        self.symbols = [str(head) for head in self.roles]

    @abstractmethod
    def encode(self, structures: Sequence[Structure]) -> Codes: ...

    @abstractmethod
    def decode(self, codes: Codes, *, chunks: bool = False) -> list[Structure | None]:
        """From the vocabulary alone or, with `chunks`, a memory of the known structures' parts too."""

    @abstractmethod
    def superpose(self, codes: Codes) -> Codes:
        """The one code that holds them all."""

    def compare(self, codes: Codes, code: Codes) -> NDArray[np.float64]:
        """The similarity of each of `codes` to `code`: 1 when equal, about 0 by chance."""
        x, y = codes.astype(np.float64), code.astype(np.float64)
        return np.asarray(x @ y / np.maximum(np.linalg.norm(x, axis=-1) * np.linalg.norm(y), 1e-12))

    def relate(self, relations: Sequence[Structure]) -> Codes:
        """Each `predicate(a, b)` with its three symbols bound to each other, and not to roles (8.6, 8.7)."""
        return self.encode(relations)

    def components(self, codes: Codes) -> list[frozenset[str]]:
        """The symbols in each code from `relate`, when none of them is known."""
        return [frozenset() if found is None else found.symbols for found in self.decode(codes)]
