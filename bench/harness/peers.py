"""The same jobs as one would do them without thinwire."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from math import log
from typing import Any

import numpy as np
from numpy.typing import NDArray

import thinwire as tw
from thinwire.golden.codes.packed import Words

Bits = NDArray[np.bool_]


def rolled(z: Bits, shifts: Iterable[int]) -> Bits:
    """Subtractive thinning with `np.roll` on booleans."""
    shifted = np.zeros_like(z)
    for shift in shifts:
        shifted |= np.roll(z, -shift, axis=-1)
    return z & ~shifted


def rolled_encoding(space: tw.Space, atoms: Mapping[Any, Bits], tree: tw.Structure) -> Bits:
    """The paper's nested brackets, node by node. Its atoms are at hand, and it never trims a result."""

    def thinned(z: Bits, label: int) -> Bits:
        ones = np.count_nonzero(z)
        return rolled(z, space.shifts(label, max(0, int(log(space.m / ones) / log(1 - ones / space.n)))))

    def bracket(node: int, label: int) -> Bits:
        z = atoms[tree.heads[node]]
        arguments = [(role, child) for parent, role, child in tree.edges if parent == node]
        for role, child in arguments:
            part = bracket(child, label + 2)
            z = z | (
                thinned(atoms[role] | part, label + 1) if isinstance(role, str) else np.roll(part, role or 0)
            )
        return thinned(z, label) if arguments else z

    return bracket(0, 1)


def holovec_thinning(n: int) -> Callable[[], object]:
    """HoloVec's thinning of two components at 1% density."""
    from holovec.models.bsdc import BSDCModel

    model = BSDCModel(dimension=n, sparsity=0.01, binding_mode="cdt", seed=0)
    return partial(model.context_dependent_thinning, [model.random(seed=seed) for seed in range(2)])


def faiss_search(items: Words, queries: Words, k: int) -> Callable[[], object]:
    """`IndexBinaryFlat` on one core. Vectors are padded to whole 512-bit words, at which it is fastest."""
    import faiss

    faiss.omp_set_num_threads(1)
    stored, asked = (np.pad(x, [(0, 0), (0, -x.shape[1] % 8)]).view(np.uint8) for x in (items, queries))
    index = faiss.IndexBinaryFlat(8 * stored.shape[1])
    index.add(stored)
    return partial(index.search, asked, k)
