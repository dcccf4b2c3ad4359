"""What an index holds, apart from any device or file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np

from thinwire.golden.checks import listed
from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.errors import InputError
from thinwire.golden.structures import Structure

Name = str | int


class Source(NamedTuple):
    """What is kept of an item beside its vector. Of one that came as a vector, there is nothing to keep."""

    id: str | None = None
    format: str = "call"
    spelling: str | None = None
    text: str | None = None

    @classmethod
    def of(cls, structure: Structure) -> Self:
        spelling, text = str(structure), structure.text
        return cls(structure.id, structure.format, text if text == spelling else spelling, text)


@dataclass(frozen=True)
class Contents:
    """An item that came as a vector has None as its structure and text."""

    vectors: Vectors
    scheme: str
    format: str
    """The format in which queries are read."""
    ids: list[Name]
    structures: list[str | None]
    """In call syntax."""
    texts: list[str | None]

    @classmethod
    def of(
        cls,
        vectors: Vectors,
        scheme: str,
        sources: Sequence[Source],
        ids: list[Name] | None = None,
        first: int = 0,
    ) -> Self:
        """Without `ids`, an item has its own ID, or else its position, counted from `first`."""
        if ids is None:
            ids = [position if one.id is None else one.id for position, one in enumerate(sources, first)]
        formats = {one.format for one in sources}
        format = formats.pop() if len(formats) == 1 else "call"
        return cls(
            vectors, scheme, format, ids, [one.spelling for one in sources], [one.text for one in sources]
        )

    def followed_by(self, other: Self) -> Self:
        if not (self.ids and other.ids):
            return other if other.ids else self
        return replace(
            self,
            vectors=Vectors(self.vectors.space, np.concatenate([self.vectors.rows, other.vectors.rows])),
            ids=self.ids + other.ids,
            structures=self.structures + other.structures,
            texts=self.texts + other.texts,
        )


def as_ids(ids: Iterable[Any], count: int) -> list[Name]:
    """The IDs that a user gave for so many items."""
    names = listed("ids", ids)
    if len(names) != count:
        raise InputError(f"there are {len(names):,} IDs for {count:,} items")
    for name in names:
        if not isinstance(name, str | Integral):
            raise InputError(f"an ID is a string or a whole number, not {name!r:.40}")
    return [str(name) if isinstance(name, str) else int(name) for name in names]
