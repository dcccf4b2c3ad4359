"""An index, and the hits that a search of it gives."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from thinwire.driver.batches import as_batch, as_vectors_or_batch
from thinwire.golden.checks import whole
from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.errors import InputError
from thinwire.golden.memories import scoring
from thinwire.golden.memories.items import Items
from thinwire.golden.structures import Link, Structure, as_structure
from thinwire.golden.structures.printer import quote
from thinwire.indexes import files
from thinwire.indexes.files import Contents, Name
from thinwire.readers import parse

if TYPE_CHECKING:
    from thinwire.driver.device import Device

DEFAULT_K = 5
_WORTH_PARSING = 200
"""Looking for more symbols than this in an item's text takes longer than parsing it."""


@dataclass(frozen=True)
class Hit:
    position: int
    """The item's place in the index, from 0."""
    id: Name
    score: float
    """On the scale of `similarity`."""
    text: str | None
    """The item as it was written, or None if it came as a vector."""
    _spelling: str | None = field(repr=False)

    @cached_property
    def structure(self) -> Structure | None:
        if self._spelling is None:
            return None
        return parse(self._spelling).with_source(id=str(self.id), text=self.text)

    def shared(self, query: Structure) -> tuple[list[str], list[Link]]:
        """The heads and the edges that it has in common with a query, read from the stored structure."""
        if self.structure is None:
            return [], []
        heads, links = set(self.structure.heads), set(self.structure.links)
        symbols = [head for head in dict.fromkeys(query.heads) if isinstance(head, str) and head in heads]
        return symbols, [link for link in query.links if link in links]


class Index:
    """Vectors with their IDs and structures, searched on the device that made or loaded the index."""

    def __init__(self, device: "Device", contents: Contents) -> None:
        self._device, self._contents = device, contents
        self._items = Items(device.space.n, device.vectors(contents.vectors).rows)

    @classmethod
    def of(
        cls, device: "Device", items: Any, ids: Iterable[Any] | None, scheme: str, first: int = 0
    ) -> "Index":
        items = as_vectors_or_batch(device.space, items)
        if isinstance(items, Vectors):
            vectors = Vectors(device.space, items.rows)
            names, nothing = _names(ids, [None] * len(vectors), first), [None] * len(vectors)
            return cls(device, Contents(vectors, scheme, "call", names, [*nothing], [*nothing]))
        structures = [as_structure(item) for item in items]
        names = _names(ids, [structure.id for structure in structures], first)
        formats = {structure.format for structure in structures}
        contents = Contents(
            device.encode(structures, scheme),
            scheme,
            formats.pop() if len(formats) == 1 else "call",
            names,
            [str(structure) for structure in structures],
            [structure.text for structure in structures],
        )
        return cls(device, contents)

    @classmethod
    def load(cls, device: "Device", path: str | os.PathLike[str]) -> "Index":
        contents = files.load(path)
        if contents.vectors.space != device.space:
            raise InputError(f"{path} is of {contents.vectors.space}, and the device of {device.space}")
        return cls(device, contents)

    def add(self, items: Any, *, ids: Iterable[Any] | None = None) -> None:
        """Append structures or vectors. Text is read in the index's format."""
        old = self._contents
        items = as_vectors_or_batch(self._device.space, items)
        items = items if isinstance(items, Vectors) else self._read(items)
        new = Index.of(self._device, items, ids, self.scheme, len(self))._contents
        self._contents = replace(
            old,
            vectors=Vectors(old.vectors.space, np.concatenate([old.vectors.rows, new.vectors.rows])),
            format=old.format if old.ids else new.format,
            ids=old.ids + new.ids,
            structures=old.structures + new.structures,
            texts=old.texts + new.texts,
        )
        self._items = Items(self._items.n, self.vectors.rows)

    def unknown(self, symbols: Iterable[str]) -> list[str]:
        """Those of the symbols that no item has. With items that came as vectors, there is no telling."""
        spellings = [spelling for spelling in self._contents.structures if spelling is not None]
        if len(spellings) < len(self):
            return []
        unseen = {symbol: quote(symbol) for symbol in symbols}
        for spelling in spellings:
            if len(unseen) > _WORTH_PARSING or any(quoted in spelling for quoted in unseen.values()):
                for symbol in parse(spelling).symbols:
                    unseen.pop(symbol, None)
        return sorted(unseen)

    def _read(self, items: Any) -> list[Any]:
        format = self._contents.format
        return [parse(item, format) if isinstance(item, str) else item for item in as_batch(items)[0]]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the index to exactly this path. An older file there stays whole until the new one is."""
        files.save(self._contents, path)

    def __len__(self) -> int:
        return len(self._items)

    @property
    def vectors(self) -> Vectors:
        return self._contents.vectors

    @property
    def ids(self) -> list[Name]:
        return list(self._contents.ids)

    @property
    def scheme(self) -> str:
        return self._contents.scheme

    def search(self, queries: Any, k: int = DEFAULT_K, *, threshold: float | None = None) -> list[list[Hit]]:
        """For each query, its best `k` hits, best first. Of equal scores, the earlier item comes first.

        Queries are structures, text in the format that the index was read in, or vectors.
        Hits that score below `threshold` are left out.
        """
        if threshold is not None and not (isinstance(threshold, Real) and -1 <= float(threshold) <= 1):
            raise InputError(f"a threshold is a score from -1 to 1, not {threshold!r:.40}")
        k = min(whole("k", k, 1), len(self))
        vectors = as_vectors_or_batch(self._device.space, queries)
        if not isinstance(vectors, Vectors):
            vectors = self._device.encode(self._read(vectors), self.scheme)
        if not k or not len(vectors.rows):
            return [[] for _ in vectors.rows]
        positions, ranks = self._device.rank(self._items, vectors, k)
        scores = scoring.scores(vectors.space.n, ranks, vectors.ones.reshape(-1))
        rows = zip(positions.tolist(), scores.tolist(), strict=True)
        return [
            [self._hit(*hit) for hit in zip(*row, strict=True) if threshold is None or hit[1] >= threshold]
            for row in rows
        ]

    def _hit(self, position: int, score: float) -> Hit:
        contents = self._contents
        return Hit(
            position, contents.ids[position], score, contents.texts[position], contents.structures[position]
        )


def _names(ids: Iterable[Any] | None, own: list[str | None], first: int) -> list[Name]:
    """The IDs given, or else each item's own, or else its position."""
    if ids is None:
        return [position if name is None else name for position, name in enumerate(own, first)]
    if isinstance(ids, str) or not isinstance(ids, Iterable):
        raise InputError(f"ids is a list with an ID for each item, not {ids!r:.40}")
    names = list(ids)
    if len(names) != len(own):
        raise InputError(f"there are {len(names):,} IDs for {len(own):,} items")
    for name in names:
        if not isinstance(name, str | Integral):
            raise InputError(f"an ID is a string or a whole number, not {name!r:.40}")
    return [str(name) if isinstance(name, str) else int(name) for name in names]
