"""Similarity of vectors that the host holds."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from thinwire.golden.codes import packed
from thinwire.golden.codes.space import Space
from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.memories import scoring


def similarity(x: Vectors | ArrayLike, y: Vectors | ArrayLike) -> NDArray[np.float64]:
    """The correlation of the bits, row by row: 1 when equal, about 0 by chance. The scale of `.score`."""
    x, y = Vectors.of(_space_of(x, y), x).broadcast(y)
    shared = packed.overlap(x.rows, y.rows).reshape(x.shape[:-1])
    return scoring.similarity(x.space.n, shared, x.ones, y.ones)


def _space_of(*operands: Vectors | ArrayLike) -> Space:
    """The space of the first vectors among them. Plain arrays belong to any space of their length."""
    for operand in operands:
        first = operand[0] if isinstance(operand, list | tuple) and operand else operand
        if isinstance(first, Vectors):
            return first.space
    return Space(n=np.atleast_1d(operands[0]).shape[-1], m=1)
