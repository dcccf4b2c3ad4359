"""Graded atoms and bundles. Both only choose and count places, so the host makes them for every target."""

from hashlib import shake_128
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from thinwire.golden.checks import whole
from thinwire.golden.codes import packed
from thinwire.golden.codes.space import Space
from thinwire.golden.codes.vectors import Vectors, stand_in_space
from thinwire.golden.errors import InputError
from thinwire.golden.structures.structure import check_unicode


def levels(space: Space, name: str, count: int) -> Vectors:
    """A window of m places that slides over 2m random ones, so the two ends share none."""
    if not isinstance(name, str):
        raise InputError(f"levels takes a name and then a count, not {name!r:.40}")
    check_unicode(name)
    places, m = _shuffled(space, name.encode(), b"levels"), space.m
    count = whole("count (at most m + 1 levels differ)", count, 2, m + 1)
    words = packed.zeros(count, space.n)
    for level in range(count):
        start = level * m // (count - 1)
        words[level] = Vectors.from_indices(space, places[start : start + m]).words
    return Vectors(space, words)


def bundle(
    vectors: Vectors | ArrayLike, ones: int | None = None, *, space: Space | None = None
) -> Vectors | NDArray[np.bool_]:
    """One vector of the `ones` most frequent bits of a batch: by default, as many as its mean vector has.

    A bit that no vector has is never set. Ties are broken in an order that the space fixes.
    Plain arrays with no `space` give an array of booleans, with the ties of seed 0.
    """
    if not isinstance(space, Space | None):
        raise InputError(f"space must be a Space, not {space!r:.40}")
    if space := space or Vectors.space_of(vectors):
        return _most_frequent(Vectors.of(space, vectors), ones)
    return np.asarray(_most_frequent(Vectors.of(stand_in_space(vectors), vectors), ones))


def _most_frequent(batch: Vectors, ones: int | None) -> Vectors:
    space, rows = batch.space, batch.rows
    if not len(rows):
        raise InputError("there are no vectors to bundle")
    ones = round(float(batch.ones.mean())) if ones is None else whole("ones", ones, 1, space.n)
    votes = np.zeros(space.n, np.int64)
    for part in packed.batches(len(rows), space.n):
        votes += packed.unpack(rows[part], space.n).sum(axis=0)
    order = _shuffled(space, b"", b"ties")
    best = order[np.argsort(-votes[order], kind="stable")[:ones]]
    return Vectors.from_indices(space, best[votes[best] > 0])


def _shuffled(space: Space, name: bytes, kind: bytes) -> Any:
    stream = shake_128(space.key(name, kind).to_bytes(8, "little")).digest(8 * space.n)
    return np.argsort(np.frombuffer(stream, packed.WORD), kind="stable")
