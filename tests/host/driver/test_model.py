import numpy as np
import pytest

import thinwire as tw
from thinwire.driver import model
from thinwire.golden.codes import packed
from thinwire.golden.thinning import procedures


@pytest.mark.parametrize("kernel", [model.overlaps, packed.overlaps])
@pytest.mark.parametrize(
    ("n", "items"), [(8, 1), (65, 63), (1000, 130), (70_000, 3), (1 << 24, 1), (200, 3000)]
)
def test_overlaps_equal_a_product_of_bits(kernel, n, items):
    rng = np.random.default_rng(n)
    stored = rng.random((items, n), np.float32) < rng.random((items, 1))
    stored[0] = True
    for densities in [0.3], [1], [0, 1], *([np.linspace(0, 1, 33)] if n < 10_000 else []):
        queries = rng.random((len(densities), n), np.float32) < np.c_[densities]
        expected = [np.count_nonzero(stored & query, axis=1) for query in queries]
        assert np.array_equal(kernel(packed.pack(queries), packed.pack(stored)), expected)


@pytest.mark.parametrize(("n", "rows"), [(8, 1), (65, 2), (10_000, 900), (1 << 24, 2), (100, 0)])
def test_overlap_counts_row_by_row(n, rows):
    x, y = np.random.default_rng(n).random((2, rows, n), np.float32) < 0.9999
    dev = tw.connect("golden", tw.Space(n, 1))
    assert np.array_equal(dev.overlap(x, y), np.count_nonzero(x & y, axis=1))


def test_a_search_of_many_queries_equals_one_of_each():
    dev, bits = tw.connect("golden", tw.Space(300, 10)), np.random.default_rng(0).random((140, 300)) < 0.1
    index = dev.index(bits[::2])
    assert index.search(bits[1::2]) == [index.search(query)[0] for query in bits[1::2]]


@pytest.mark.parametrize("options", [{}, {"mode": "additive"}, {"stop": "count"}, {"k": 37}])
@pytest.mark.parametrize("hetero", [False, True])
def test_a_row_is_thinned_alike_in_any_batch(options, hetero, monkeypatch):
    monkeypatch.setattr(procedures, "_GROUPED_ROWS", 25)
    monkeypatch.setattr(packed, "_BATCH_BYTES", 1500)
    dev, rng = tw.connect("golden", tw.Space(1000, 20)), np.random.default_rng(1)
    z = dev.vectors(rng.random((60, 1000)) < rng.choice([0.01, 0.04, 0.041, 0.1], (60, 1)))
    contexts = z[::-1] if hetero else None
    singly = [dev.thin(z[row], context=contexts[row] if hetero else None, **options) for row in range(60)]
    assert dev.thin(z, context=contexts, **options) == dev.vectors(singly)
