"""Thinning with arbitrary permutations in place of shifts (equations 4.10a and 4.15)."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from thinwire.golden.codes import packed
from thinwire.golden.codes.packed import Words
from thinwire.golden.errors import InputError
from thinwire.golden.thinning.requests import Mode


def checked(n: int, permutations: ArrayLike) -> NDArray[np.int64]:
    """One permutation or several, as an array of shape `(K, n)`."""
    try:
        array = np.atleast_2d(permutations)
    except ValueError:
        raise InputError(f"every permutation must list n={n:,} places") from None
    if array.dtype.kind not in "iu" or array.shape[1:] != (n,):
        raise InputError(f"permutations must be whole numbers of shape (K, {n}), not {array.shape}")
    for number, permutation in enumerate(array):
        if not np.array_equal(np.sort(permutation), np.arange(n)):
            raise InputError(f"permutation {number} does not hold each place from 0 to {n - 1:,} once")
    return array


def thin_permuted(z: Words, context: Words, mode: Mode, permutations: NDArray[np.int64]) -> Words:
    """`z` masked by the OR of the permuted contexts. Each `p` reads `context[p[i]]` into place `i`."""
    n = permutations.shape[1]
    thinned = np.empty(z.shape, packed.WORD)
    for rows in packed.batches(len(z), n):
        bits = packed.unpack(context[rows], n)
        mask = np.zeros_like(bits)
        for permutation in permutations:
            mask |= bits[:, permutation]
        thinned[rows] = z[rows] & packed.pack(mask if mode == "additive" else ~mask)
    return thinned
