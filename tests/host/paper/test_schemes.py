import numpy as np
import pytest

import thinwire as tw
from thinwire.paper.comparisons.analogies import EPISODES, PROBE, episode
from thinwire.paper.comparisons.field import NAMES, schemes
from thinwire.paper.comparisons.recovery import damaged
from thinwire.paper.lab import QUICK, Lab
from thinwire.paper.schemes import raam
from thinwire.paper.schemes.algebras import BSC, HRR, Tensor
from thinwire.paper.schemes.scheme import BITS

TREES = [tw.parse(text) for text in ("f(a, g(b, c))", "f(g(c, b), a)", "g(d, e)")]


@pytest.fixture(scope="module")
def field():
    with Lab(QUICK, lambda space: tw.connect("golden", space)) as lab:
        yield dict(zip(NAMES, schemes(lab, 0, TREES, epochs=600), strict=True))


@pytest.mark.parametrize("name", NAMES)
def test_every_scheme_encodes_compares_and_decodes_within_its_storage(field, name):
    scheme = field[name]
    codes = scheme.encode(TREES)
    assert codes.shape[1] * (1 if name in ("CDT", "BSC") else 8 * codes.itemsize) <= BITS
    assert scheme.decode(codes, chunks=True) == TREES
    scores = scheme.compare(codes, codes[0])
    assert scores[0] == pytest.approx(1) and max(scores[1:]) < 0.95
    assert scheme.decode(damaged(np.random.default_rng(0), codes, 1.0), chunks=True) != TREES


def test_hrr_binds_by_circular_convolution():
    hrr = HRR(np.random.default_rng(0), TREES)
    x, y = hrr.atom("a"), hrr.atom("b")
    assert hrr.product(x, y) == pytest.approx(sum(weight * np.roll(y, k) for k, weight in enumerate(x)))


def test_hrr_follows_equations_8_2_and_8_3():
    tree = tw.parse("know(knowagt=sam, knowobj=love(loveagt=john, loveobj=mary))")
    hrr = HRR(np.random.default_rng(0), [tree])
    l1 = hrr.atom("love") + hrr.bind("loveagt", hrr.atom("john")) + hrr.bind("loveobj", hrr.atom("mary"))
    l2 = (
        hrr.atom("know") + hrr.bind("knowagt", hrr.atom("sam")) + hrr.bind("knowobj", l1 / np.linalg.norm(l1))
    )
    assert hrr.compare(hrr.encode([tree]), l2) > 0.99
    assert hrr.decode(l2[None]) == [tree]


def test_hrr_loses_who_loves_whom_in_8_10_but_not_in_8_6():
    couples = [("John", "Mary"), ("Tom", "Wendy"), ("John", "Wendy"), ("Tom", "Mary")]
    facts = [tw.parse("loves(lover={}, loved={})".format(*couple)) for couple in couples]
    hrr = HRR(np.random.default_rng(0), facts)
    for codes, alike in (hrr.encode(facts), 1), (hrr.relate(facts), 0):
        assert hrr.compare(codes[2] + codes[3], codes[0] + codes[1]) == pytest.approx(alike, abs=0.15)


def test_bsc_takes_the_majority_and_breaks_ties_without_bias():
    bsc = BSC(np.random.default_rng(0), TREES)
    x = np.array([bsc.atom(name) for name in "abcd"])
    assert np.array_equal(bsc.superpose(x[:3]), np.median(x[:3], axis=0))
    assert abs(bsc.compare(bsc.superpose(x[:2]), bsc.superpose(x[2:]))) < 0.05


def test_tensors_unbind_exactly():
    tensor = Tensor(np.random.default_rng(0), TREES)
    a, b = tensor.atom("a"), tensor.atom("b")
    assert tensor.unbind(2, tensor.bind(1, a) + tensor.bind(2, tensor.bind(1, b))) == pytest.approx(
        tensor.bind(1, b)
    )


def test_raam_must_learn_and_ends_at_its_thresholds(field):
    untrained = raam.RAAM(np.random.default_rng(0), TREES, epochs=0)
    assert untrained.decode(untrained.encode(TREES)) == [None] * 3
    a = field["RAAM"].encode([tw.parse("a")])
    inside, outside = field["RAAM"].decode(np.concatenate([0.19 + 0.62 * a, 0.21 + 0.58 * a]))
    assert inside == tw.parse("a") != outside


def test_hrr_ranks_plates_episodes_in_his_order():
    texts = [episode(text, 0, fillers=True) for text in (PROBE, *EPISODES.values())]
    scores = []
    for seed in range(20):
        hrr = HRR(np.random.default_rng(seed), texts)
        codes = hrr.encode(texts)
        scores.append(hrr.compare(codes[1:], codes[0]))
    literal, crossed, surface, analogy, first_order = np.mean(scores, axis=0)
    assert literal > max(crossed, surface) and min(crossed, surface) > max(analogy, first_order)
