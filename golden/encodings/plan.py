"""Plans: what an encoding computes, as a graph of vector operations.

An encoding is written once, as a plan. The golden model evaluates plans in batches, and the compiler turns
them into instructions for the chip. Equal steps are merged, so a part that recurs is computed once.
"""

from collections.abc import Sequence
from typing import NamedTuple

from thinwire.golden.codes.packed import Words
from thinwire.golden.codes.space import Space
from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.errors import InputError
from thinwire.golden.structures import Head, Role
from thinwire.golden.thinning.requests import Request


class Atom(NamedTuple):
    key: int
    ones: int


class Given(NamedTuple):
    """A vector that the user supplies, as packed bytes."""

    data: bytes


class Superpose(NamedTuple):
    """The OR of the inputs, each shifted by its own amount."""

    shifts: tuple[int, ...]


Operation = Atom | Given | Superpose | Request
"""A thinning's inputs are the vector and, unless it thins itself, its context."""

Step = tuple[Operation, tuple[int, ...]]
"""An operation, and the places of its inputs."""


class Plan:
    """Steps, each after its inputs. A step is named by its place in `steps`."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.steps: list[Step] = []
        self._places: dict[Step, int] = {}
        self._symbols: dict[tuple[Head, int], int] = {}
        self._positions: dict[int | None, int] = {}

    def add(self, operation: Operation, *inputs: int) -> int:
        step, end = (operation, inputs), len(self.steps)
        place = self._places.setdefault(step, end)
        if place == end:
            self.steps.append(step)
        return place

    def atom(self, name: bytes, kind: bytes, ones: int) -> int:
        return self.add(Atom(self.space.key(name, kind), ones))

    def given(self, words: Words) -> int:
        return self.add(Given(words.tobytes()))

    def symbol(self, head: Head, ones: int) -> int:
        """The first `ones` ones of a symbol's atom. A vector that stands as a head is taken whole."""
        place = self._symbols.get((head, ones))
        if place is None:
            if isinstance(head, str):
                place = self.atom(head.encode(), b"symbol", ones)
            elif head is None:
                place = self.atom(b"", b"no head", ones)
            elif isinstance(head, Vectors):
                place = self.given(Vectors.of(self.space, head).words)
            else:
                raise InputError("a vector that stood as a leaf has come back from text only as its name")
            self._symbols[head, ones] = place
        return place

    def role(self, role: Role) -> int:
        """The atom of a named role, of a position, or of membership in a set."""
        if isinstance(role, str):
            return self.symbol(role, self.space.m)
        if role not in self._positions:
            self._positions[role] = self.atom(b"%d" % (role or 0), b"position", self.space.m)
        return self._positions[role]

    def superpose(self, parts: Sequence[int], shifts: Sequence[int] | None = None) -> int:
        shifts = (0,) * len(parts) if shifts is None else tuple(shifts)
        return parts[0] if shifts == (0,) else self.add(Superpose(shifts), *parts)
