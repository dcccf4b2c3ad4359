"""Thinning as one would write it without thinwire."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray


def rolled(z: NDArray[np.bool_], shifts: Iterable[int]) -> NDArray[np.bool_]:
    """Subtractive thinning with `np.roll` on booleans."""
    shifted = np.zeros_like(z)
    for shift in shifts:
        shifted |= np.roll(z, -shift, axis=-1)
    return z & ~shifted
