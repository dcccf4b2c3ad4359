"""Similarity of vectors that the host holds."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from thinwire.golden.codes import packed
from thinwire.golden.codes.vectors import Vectors, stand_in_space
from thinwire.golden.memories import scoring


def similarity(x: Vectors | ArrayLike, y: Vectors | ArrayLike) -> NDArray[np.float64]:
    """The calibrated correlation of the bits: 1 when equal, about 0 by chance. The scale of `.score`."""
    x, y = Vectors.of(Vectors.space_of(x, y) or stand_in_space(x), x).broadcast(y)
    shared = packed.overlap(x.rows, y.rows).reshape(x.shape[:-1])
    return scoring.similarity(x.space.n, shared, x.ones, y.ones)
