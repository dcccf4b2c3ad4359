"""The compact form in which sparse vectors cross the link: a byte for each one."""

import numpy as np
from numpy.typing import NDArray

from thinwire.golden.machine.isa import SKIP


def to_gaps(places: NDArray[np.intp]) -> bytes:
    """The bytes for ones at these places, which must rise."""
    skips, rest = np.divmod(np.diff(places, prepend=-1) - 1, SKIP)
    ends = np.cumsum(skips + 1)
    data = np.full(ends[-1] if len(ends) else 0, SKIP, np.uint8)
    data[ends - 1] = rest
    return data.tobytes()


def from_gaps(data: bytes) -> NDArray[np.intp]:
    gaps = np.frombuffer(data, np.uint8)
    is_one = gaps < SKIP
    places: NDArray[np.intp] = np.cumsum(gaps + is_one, dtype=np.intp)[is_one] - 1
    return places
