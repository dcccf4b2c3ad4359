import numpy as np
import pytest

from thinwire.golden.codes import packed
from thinwire.golden.memories import transposed


@pytest.mark.parametrize(("n", "items"), [(8, 1), (65, 63), (1000, 130), (70_000, 3), (200, 9000)])
def test_overlaps_equal_a_product_of_bits(n, items, monkeypatch):
    monkeypatch.setattr(transposed, "_GATHER_BYTES", 1000)
    rng = np.random.default_rng(n)
    stored = rng.random((items, n)) < rng.random((items, 1))
    stored[0] = True
    memory = transposed.Transposed(n, packed.pack(stored))
    for density in 0, 0.01, 0.1, 0.49, 0.6, 1:
        query = rng.random(n) < density
        assert np.array_equal(memory.overlaps(packed.pack(query)), (stored & query).sum(axis=1))
