"""What users pass as a batch."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from thinwire.golden.codes.space import Space
from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.errors import Error, InputError
from thinwire.golden.structures import ParseError, Structure


def as_batch(items: Any) -> tuple[list[Any], bool]:
    """The items as a list, and whether there was just one, given bare. The outer list is always the batch."""
    if isinstance(items, Vectors) and len(items.shape) == 1:
        return [items], True
    if isinstance(items, str | Structure | Mapping):
        return [items], True
    if isinstance(items, tuple | set | frozenset) or not isinstance(items, Iterable):
        kind = type(items).__name__
        raise InputError(f"a batch is a list, not a {kind}: write [item] for one structure, or list(items)")
    return list(items), False


def as_vectors_or_batch(space: Space, items: Any) -> Vectors | list[Any]:
    """Vectors if that is what `items` are, and otherwise a batch of structures."""
    if not _is_vector(space, items) and not (
        isinstance(items, tuple) and items and _is_vector(space, items[0])
    ):
        items = as_batch(items)[0]
        if not (items and _is_vector(space, items[0])):
            return list(items)
    return Vectors.of(space, items)


def _is_vector(space: Space, item: Any) -> bool:
    if isinstance(item, list | tuple):
        return len(item) == space.n and all(
            isinstance(bit, Real | np.bool_) and bit in (0, 1) for bit in item
        )
    is_array = isinstance(item, np.ndarray) and item.dtype.kind in "biuf"
    return is_array or isinstance(item, Vectors) or hasattr(item, "tocsr")


def blamed(error: Error, position: int, item: Any) -> Error:
    """`error`, naming the item of a batch that caused it."""
    name = getattr(item, "id", None) or f"item {position}"
    if isinstance(error, ParseError):
        return ParseError(error.reason, error.line, error.column, name)
    return type(error)(f"{name}: {error}")
