"""What users pass as a batch, and which of its items an error is due to."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Real
from typing import Any

import numpy as np

from thinwire.golden.checks import listed
from thinwire.golden.codes.space import Space
from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.errors import Error, InputError, ThinningError
from thinwire.golden.structures import ParseError, Structure
from thinwire.golden.structures.structure import check_unicode


def as_batch(items: Any) -> tuple[list[Any], bool]:
    """The items as a list, and whether there was just one, given bare. The outer list is always the batch."""
    if isinstance(items, Vectors) and len(items.shape) == 1:
        return [items], True
    if isinstance(items, str | Structure | Mapping):
        return [items], True
    if isinstance(items, tuple | set | frozenset) or not isinstance(items, Iterable):
        kind = type(items).__name__
        raise InputError(f"a batch is a list, not a {kind}: write [item] for one structure, or list(items)")
    return listed("a batch", items), False


def as_symbols(symbols: Any, *, ordered: bool = True) -> list[str]:
    """A list of symbols, or one given bare. Where the order does not count, a set will do, and is sorted."""
    names = [symbols] if isinstance(symbols, str) else listed("symbols", symbols, ordered=ordered)
    for name in names:
        if not isinstance(name, str):
            raise InputError(f"a symbol is a string, not {name!r:.40}")
        check_unicode(name)
    return sorted(names) if isinstance(symbols, set | frozenset) else names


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


def failures(evaluate: Callable[[range], Iterable[int]], count: int) -> Iterator[tuple[int, Error]]:
    """Evaluate `count` items, and give the position and error of each that cannot be encoded.

    `evaluate` works through some positions, and yields how many more are done as it goes.
    It takes many together, so an error does not say whose it is. After one, the work goes on from the
    last good item with 1, 2, 4... items at a time, until an item fails by itself.
    """
    done, size = 0, count
    while done < count:
        asked = range(done, min(done + size, count))
        try:
            for more in evaluate(asked):
                done += more
            size *= 2
        except (InputError, ThinningError) as error:
            if len(asked) == 1:
                yield done, error
                done += 1
            size = 1
