"""Kernels on packed vectors: arrays of 64-bit words, a vector to a row, with zeros as padding.

Bit `i` of a vector is bit `i % 64` of word `i // 64`.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint64]
Counts = NDArray[np.int64]
WORD = np.dtype("<u8")

_BATCH_BYTES = 1 << 20
_AMOUNTS = [np.array(amount, WORD) for amount in range(65)]
"""NumPy takes longer to convert a Python number than to shift one vector by it."""


def size(bits: int) -> int:
    """The number of words that hold so many bits."""
    return -(-bits // 64)


def zeros(rows: int, n: int) -> Words:
    return np.zeros((rows, size(n)), WORD)


def batches(rows: int, row_bytes: int) -> Iterator[slice]:
    """Slices of about a megabyte, so that temporary arrays stay small and in the processor's cache."""
    step = max(1, _BATCH_BYTES // row_bytes)
    return (slice(start, start + step) for start in range(0, rows, step))


def from_bytes(data: NDArray[np.uint8], n: int) -> Words:
    words = np.zeros((*data.shape[:-1], size(n)), WORD)
    words.view(np.uint8)[..., : data.shape[-1]] = data
    return words


def pack(bits: NDArray[Any]) -> Words:
    return from_bytes(np.packbits(bits, axis=-1, bitorder="little"), bits.shape[-1])


def unpack(words: Words, n: int) -> NDArray[np.bool_]:
    data = np.ascontiguousarray(words).view(np.uint8)
    return np.unpackbits(data, axis=-1, count=n, bitorder="little").view(np.bool_)


def count(words: Words) -> Counts:
    """The ones of each vector."""
    counts: NDArray[np.uint32] = np.add.reduce(np.bitwise_count(words), axis=-1, dtype=np.uint32)
    return counts.astype(np.int64)


def overlap(x: Words, y: Words) -> Counts:
    """The ones that each row of `x` shares with that of `y`."""
    counts = np.empty(len(x), np.int64)
    for rows in batches(len(x), 32 * x.shape[1]):
        counts[rows] = count(x[rows] & y[rows])
    return counts


def overlaps(queries: Words, items: Words) -> Counts:
    """The ones that each query shares with each item, a query to a row."""
    return np.stack([overlap(items, np.broadcast_to(query, items.shape)) for query in queries])


def clear_padding(words: Words, n: int) -> Words:
    if n % 64:
        words[..., -1] &= (1 << n % 64) - 1
    return words


def unroll(words: Words, n: int, reach: int) -> Words:
    """Each vector followed by its first `reach` bits, which turns cyclic shifts into plain ones."""
    whole, part = divmod(n, 64)
    head = words[:, : size(reach)]
    end = whole + head.shape[1]
    ring = np.zeros((len(words), end + 2), WORD)
    ring[:, : words.shape[1]] = words
    ring[:, whole:end] |= head << _AMOUNTS[part]
    if part:
        ring[:, whole + 1 : end + 1] |= head >> _AMOUNTS[64 - part]
    return ring


def window(ring: Words, start: int, n: int) -> Words:
    """`n` bits of each row from bit `start` on. The padding holds whatever came next."""
    whole, part = divmod(start, 64)
    end = whole + size(n)
    if not part:
        return ring[:, whole:end]
    bits: Words = ring[:, whole:end] >> _AMOUNTS[part]
    bits |= ring[:, whole + 1 : end + 1] << _AMOUNTS[64 - part]
    return bits


def shift(words: Words, n: int, by: int) -> Words:
    """Read `z[(i + by) % n]` into place `i`, for `by` in `range(n)`."""
    return clear_padding(window(unroll(words, n, by), by, n), n)


def dilate(ring: Words, stride: int, lengths: Sequence[int]) -> Words:
    """The OR of each row shifted by 0, stride, ... (length - 1) * stride, in log2(length) doublings.

    `lengths` has one for each row, in rising order, so that all rows that need a doubling share it. The rows
    are shifted as one long vector, which spoils the last (length - 1) * stride bits of each, and a word more.
    """
    words = ring.shape[1]
    result, stages = np.empty(ring.size, WORD), {1: ring.reshape(-1)}
    have, row = 1, 0
    while row < len(lengths):
        length, start, row = lengths[row], row * words, bisect_right(lengths, lengths[row])
        while 2 * have <= length:
            last = (stages[have] if have <= 2 else stages.pop(have))[start:]
            stages[2 * have] = np.empty(ring.size, WORD)
            _or_shifted(last, last, have * stride, stages[2 * have][start:])
            have *= 2
        # Any stage can cover what doubling has left, but the first two do so by a shift of whole bytes.
        part, rest = slice(start, row * words), length - have
        cover = rest if rest in (1, 2) else have
        _or_shifted(stages[have][part], stages[cover][part], (length - cover) * stride, result[part])
    return result.reshape(ring.shape)


def _or_shifted(x: Words, y: Words, by: int, out: Words) -> None:
    if by % 8 == 0:
        skip, end = by // 8, out.nbytes - by // 8
        np.bitwise_or(x.view(np.uint8)[:end], y.view(np.uint8)[skip:], out=out.view(np.uint8)[:end])
        return
    whole, part = divmod(by, 64)
    moved = np.right_shift(y[whole:-1], _AMOUNTS[part], out=out[: -whole - 1])
    moved |= y[whole + 1 :] << _AMOUNTS[64 - part]
    out |= x
