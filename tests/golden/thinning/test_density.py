"""Default thinning leaves about m ones, whatever it is given."""

import functools
import itertools
import operator

import numpy as np
import pytest

import thinwire as tw

TRIALS = 40
SPACES = [(10_000, 100), (20_011, 100), (100_000, 1000)]


@pytest.fixture(params=SPACES, ids=str)
def device(request, connect):
    n, m = request.param
    return connect("golden", n=n, m=m, seed=n)


@pytest.fixture
def fresh(device):
    names = map(str, itertools.count())
    return lambda: device.atoms(list(itertools.islice(names, TRIALS if device.space.m == 100 else 4)))


def union(parts):
    return functools.reduce(operator.or_, parts)


def assert_about_m(device, vectors):
    assert vectors.ones.mean() == pytest.approx(device.space.m, rel=0.1)
    assert vectors.ones.max() <= device.space.m * 17 // 16


@pytest.mark.parametrize("mode", ["subtractive", "additive"])
def test_for_any_number_of_components(device, fresh, mode):
    z = fresh()
    for _ in range(2, 101):
        z |= fresh()
        thinned = device.thin(z, mode=mode)
        assert_about_m(device, thinned)
        assert not (thinned & ~z).ones.any()


@pytest.mark.parametrize(("arity", "depth"), [(2, 7), (3, 4)])
def test_at_any_depth(device, fresh, arity, depth):
    level = [fresh() for _ in range(arity**depth)]
    for label in range(1, depth + 1):
        level = [device.thin(union(level[i : i + arity]), label=label) for i in range(0, len(level), arity)]
        assert_about_m(device, level[0])


@pytest.mark.parametrize("labels", [[1] * 30, [2] * 30, range(1, 31)], ids=["one", "two", "rising"])
def test_in_unbalanced_trees_and_with_a_reused_label(device, fresh, labels):
    z = fresh()
    for label in labels:
        z = device.thin(z | fresh(), label=label)
        assert_about_m(device, z)


def test_no_repeated_argument_vanishes():
    for seed in range(300):
        space = tw.Space(seed=seed, n=10_000 + seed)
        with tw.connect("golden", space) as device:
            vector, a = device.encode("f(a, a, a)", "nested"), device.atoms("a")
            kept = [device.overlap(vector, device.shift(a, by)) for by in space.schedule.positions(1)[:3]]
        assert min(kept) >= 8
        assert max(kept) <= 50


def test_hetero_thinning_depends_on_the_context_alone(connect):
    device = connect("golden")
    a, b, c, d = device.atoms(list("abcd"))
    by_c, by_d = (device.thin(a | b, context=context, mode="additive") for context in (c, d))
    assert 80 <= by_c.ones <= 106
    assert 0.3 < tw.similarity(by_c, by_d) < 0.7
    assert np.array_equal(
        device.thin(a, context=c, k=50) | device.thin(b, context=c, k=50), device.thin(a | b, context=c, k=50)
    )
