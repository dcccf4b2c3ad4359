"""Vectors as a `.npy` array of bytes, a block at a time: `np.save` and `np.load` would hold a second copy."""

from typing import IO

import numpy as np
from numpy.lib import format as npy

from thinwire.golden.codes import packed
from thinwire.golden.codes.space import Space
from thinwire.golden.codes.vectors import Vectors


def write(file: IO[bytes], vectors: Vectors) -> None:
    shape = _shape(vectors.space, len(vectors))
    npy.write_array_header_1_0(file, {"descr": "|u1", "fortran_order": False, "shape": shape})
    for rows in packed.batches(*shape):
        file.write(vectors[rows].to_bytes())


def read(file: IO[bytes], space: Space, count: int) -> Vectors:
    """Anything but exactly `count` vectors is a `ValueError`."""
    shape = _shape(space, count)
    npy.read_magic(file)
    if npy.read_array_header_1_0(file) != (shape, False, np.dtype(np.uint8)):
        raise ValueError(f"its vectors are not {count:,} rows of {shape[1]:,} bytes")
    words = packed.zeros(count, space.n)
    for rows in packed.batches(*shape):
        block = words[rows].view(np.uint8)[:, : shape[1]]
        block[:] = np.frombuffer(file.read(block.size), np.uint8).reshape(block.shape)
    if file.read(1):
        raise ValueError("its vectors are followed by other data")
    return Vectors(space, packed.clear_padding(words, space.n))


def _shape(space: Space, count: int) -> tuple[int, int]:
    return count, -(-space.n // 8)
