"""What users pass as a batch."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.errors import InputError
from thinwire.golden.structures import Structure


def as_batch(items: Any) -> tuple[list[Any], bool]:
    """The items as a list, and whether there was just one, given bare. The outer list is always the batch."""
    if isinstance(items, str | Structure | Mapping):
        return [items], True
    if isinstance(items, tuple | set | frozenset) or not isinstance(items, Iterable):
        kind = type(items).__name__
        raise InputError(f"a batch is a list, not a {kind}: write [item] for one structure, or list(items)")
    return list(items), False


def holds_vectors(items: Any) -> bool:
    """Whether `items` is a vector or a batch of them, and not of structures."""
    first = items[0] if isinstance(items, list | tuple) and items else items
    return (
        isinstance(first, Vectors)
        or hasattr(first, "tocsr")
        or (isinstance(first, np.ndarray) and first.dtype.kind in "biuf")
    )
