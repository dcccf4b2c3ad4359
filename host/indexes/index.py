"""An index, and the hits that a search of it gives."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

from thinwire.driver.batches import as_symbols, as_vectors_or_batch
from thinwire.golden.checks import whole
from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.errors import InputError
from thinwire.golden.memories import scoring
from thinwire.golden.memories.items import Items
from thinwire.golden.structures import Link, Structure, as_structure
from thinwire.golden.structures.printer import quote, words
from thinwire.indexes import files
from thinwire.indexes.contents import Contents, Name, Source, as_ids
from thinwire.readers import parse

if TYPE_CHECKING:
    from thinwire.driver.device import Device

DEFAULT_K = 5
_WORTH_SPLITTING = 30
"""Looking for more symbols than this in an item's text takes longer than splitting it into words."""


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
        if not isinstance(query, Structure):
            raise InputError(f"shared takes a Structure, such as parse gives, not {query!r:.40}")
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
    def of(cls, device: "Device", items: Any, ids: Iterable[Any] | None, scheme: str) -> "Index":
        index = cls(device, Contents.of(device.vectors([]), scheme, []))
        index.add(items, ids=ids)
        return index

    @classmethod
    def load(cls, device: "Device", path: str | os.PathLike[str]) -> "Index":
        contents = files.load(path)
        if contents.vectors.space != device.space:
            raise InputError(f"{path} is of {contents.vectors.space}, and the device of {device.space}")
        return cls(device, contents)

    def add(self, items: Any, *, ids: Iterable[Any] | None = None) -> None:
        """Append structures or vectors. Text is read in the index's format."""
        items = as_vectors_or_batch(self._device.space, items)
        sources = [Source()] * len(items.rows if isinstance(items, Vectors) else items)
        names = None if ids is None else as_ids(ids, len(sources))

        def read(position: int) -> Structure:
            structure = self._read(items[position])
            sources[position] = Source.of(structure)
            return structure

        if isinstance(items, Vectors):
            vectors = Vectors(items.space, items.rows)
        else:
            vectors = self._device.encode_batch(items, self.scheme, read)
        new = Contents.of(vectors, self.scheme, sources, names, len(self))
        self._contents = self._contents.followed_by(new)
        self._items = Items(self._items.n, self.vectors.rows)

    def unknown(self, symbols: Iterable[str]) -> list[str]:
        """Those of the symbols that no item has. With items that came as vectors, there is no telling."""
        unseen = {quote(symbol): symbol for symbol in as_symbols(symbols, ordered=False)}
        for spelling in self._contents.structures:
            if spelling is None or not unseen:
                return []
            if len(unseen) > _WORTH_SPLITTING or any(quoted in spelling for quoted in unseen):
                for word in words(spelling):
                    unseen.pop(word, None)
        return sorted(unseen.values())

    def _read(self, item: Any) -> Structure:
        return parse(item, self._contents.format) if isinstance(item, str) else as_structure(item)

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
        batch = as_vectors_or_batch(self._device.space, queries)
        if isinstance(batch, Vectors):
            vectors = batch
        else:
            vectors = self._device.encode_batch(batch, self.scheme, lambda at: self._read(batch[at]))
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
