"""Overlaps from a transposed memory, as the chip finds them: only the rows at a query's ones are read."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from thinwire.golden.codes import packed
from thinwire.golden.codes.packed import WORD, Counts, Words

_GATHER_BYTES = 1 << 22


class Transposed:
    """The bits of many vectors, with row r holding bit r of each."""

    def __init__(self, n: int, words: Words) -> None:
        self._n, self._items = n, len(words)
        self._ones = packed.count(words)
        self._rows = np.empty((words.shape[1], 64, packed.size(len(words))), WORD)
        for blocks in packed.batches(self._rows.shape[2], 2 * 64 * 8 * words.shape[1]):
            self._rows[:, :, blocks] = _transposed_blocks(words[64 * blocks.start : 64 * blocks.stop]).T

    def overlaps(self, query: Words) -> Counts:
        bits = packed.unpack(query, self._n)
        if 2 * np.count_nonzero(bits) > self._n:
            return self._ones - self._column_sums(np.flatnonzero(~bits))
        return self._column_sums(np.flatnonzero(bits))

    def _column_sums(self, places: NDArray[np.intp]) -> Counts:
        rows = self._rows.reshape(-1, self._rows.shape[2])
        step = max(_GATHER_BYTES // rows[0].nbytes, 64)
        heap: list[list[Words]] = [[] for _ in range(len(places).bit_length() + 1)]
        for first in range(0, len(places), step):
            # Adding up most of each part at once keeps the work in the processor's cache.
            part = rows[places[first : first + step]]
            for weight in heap[:-1]:
                rest, part = _full_adders(part, down_to=8)
                weight.append(rest.copy())
                if not len(part):
                    break

        planes = []
        for weight, above in zip(heap, [*heap[1:], []], strict=True):
            rest, carries = _full_adders(np.concatenate([rows[:0], *weight]), down_to=2)
            above += [carries, rest[:-1] & rest[1:]]
            planes.append(np.bitwise_xor.reduce(rest))
        sums: NDArray[Any] = np.zeros(self._items, np.uint16 if len(planes) <= 16 else np.uint32)
        for plane in reversed(planes):
            sums += sums
            sums += packed.unpack(plane, self._items)
        return sums.astype(np.int64)


def _full_adders(rows: Words, *, down_to: int) -> tuple[Words, Words]:
    """Add rows in threes, in place. Gives the rows that are left, and the carries, which count double."""
    carries = [rows[:0]]
    while len(rows) > down_to:
        third = len(rows) // 3
        a, b, c = rows[:third], rows[third : 2 * third], rows[2 * third : 3 * third]
        a ^= b
        b ^= c
        c ^= a
        b |= a  # The three were not all equal, in which case the carry is the opposite of the sum.
        b ^= c
        carries.append(b)
        rows = rows[2 * third :]
    return rows, np.concatenate(carries)


def _transposed_blocks(words: Words) -> Words:
    """Each square of 64 vectors by 64 bits, mirrored by swapping ever smaller quarters."""
    blocks = np.zeros((packed.size(len(words)), 64, words.shape[1]), WORD)
    blocks.reshape(-1, words.shape[1])[: len(words)] = words
    for size in 32, 16, 8, 4, 2, 1:
        halves = blocks.reshape(-1, 2, size * words.shape[1])
        swapped = (halves[:, 0] >> size ^ halves[:, 1]) & (2**64 - 1) // (2**size + 1)
        halves[:, 1] ^= swapped
        halves[:, 0] ^= swapped << size
    return blocks
