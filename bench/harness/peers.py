"""The same jobs as one would do them without thinwire."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import thinwire as tw
from thinwire.golden.codes.packed import Words
from thinwire.golden.encodings.digest import Weight, places
from thinwire.golden.encodings.plan import Plan
from thinwire.golden.thinning.choice import choose_k

Bits = NDArray[np.bool_]


def rolled(z: Bits, shifts: Iterable[int], context: Bits | None = None) -> Bits:
    """Subtractive thinning with `np.roll` on booleans."""
    shifted = np.zeros_like(z)
    for shift in shifts:
        shifted |= np.roll(z if context is None else context, -shift, axis=-1)
    return z & ~shifted


class RolledEncoder:
    """Both schemes for trees, node by node. The atoms of their heads and roles are drawn beforehand."""

    def __init__(self, dev: tw.Device, trees: Iterable[tw.Structure]) -> None:
        roles = list({role for tree in trees for role in (*tree.heads, *(edge[1] for edge in tree.edges))})
        self._atoms = dict(zip(roles, np.asarray(dev.evaluate(roles, Plan.role)), strict=True))
        self._space, self._nothing = dev.space, np.zeros(dev.space.n, np.bool_)

    def nested(self, tree: tw.Structure) -> Bits:
        """The very bits of `nested`, for trees without an empty list."""
        below = defaultdict(list)
        for parent, role, child in tree.edges:
            below[parent].append((role, child))

        def bracket(node: int) -> tuple[Bits, int]:
            z = self._nothing if tree.heads[node] is None else self._atoms[tree.heads[node]]
            if not (arguments := [(role, *bracket(child)) for role, child in below[node]]):
                return z, 0
            inner = 1 + max(label for *_, label in arguments)
            label = inner + any(isinstance(role, str) for role, *_ in arguments)
            for role, part, _ in arguments:
                if isinstance(role, str):
                    z = z | self._thinned(self._atoms[role] | part, inner)
                else:
                    z = z | np.roll(part, -self._space.schedule.positions(label)[role - 1] if role else 0)
            return self._thinned(z, label), label

        return bracket(0)[0]

    def _thinned(self, z: Bits, label: int) -> Bits:
        n, m = self._space.n, self._space.m
        while (ones := int(np.count_nonzero(z))) > m + m // 16:
            z, label = rolled(z, self._space.shifts(label, choose_k(n, ones, ones, m, False))), label + 1
        return z

    def digest(self, tree: tw.Structure) -> Bits:
        """A simplified digest: the heads, and an argument's chunk for each distinct edge."""
        n, m, shift = self._space.n, self._space.m, places(self._space)
        shifts = self._space.shifts(1, choose_k(n, 2 * m, 3 * m, Weight.ARGUMENT.ones(m), False))
        vector = np.any([self._atoms[head] for head in tree.heads], axis=0)
        for parent, role, child in tree.links:
            z = self._atoms[child] | np.roll(self._atoms[role], -shift.role)
            chunk = rolled(z, shifts, z | np.roll(self._atoms[parent], -shift.parent))
            vector |= np.roll(chunk, -shift.chunk)
        return vector


def holovec_thinning(n: int) -> Callable[[], object]:
    """HoloVec's thinning of two components at 1% density."""
    from holovec.models.bsdc import BSDCModel

    model = BSDCModel(dimension=n, sparsity=0.01, binding_mode="cdt", seed=0)
    return partial(model.context_dependent_thinning, [model.random(seed=seed) for seed in range(2)])


def faiss_search(items: Words, queries: Words, k: int) -> Callable[[], Any]:
    """`IndexBinaryFlat` on one core. Vectors are padded to whole 512-bit words, at which it is fastest."""
    import faiss

    faiss.omp_set_num_threads(1)
    stored, asked = (np.pad(x, [(0, 0), (0, -x.shape[1] % 8)]).view(np.uint8) for x in (items, queries))
    index = faiss.IndexBinaryFlat(8 * stored.shape[1])
    index.add(stored)
    return partial(index.search, asked, k)
