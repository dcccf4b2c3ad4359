import random
from itertools import combinations
from math import exp

import numpy as np
import pytest

import thinwire as tw
from tests import reference
from thinwire.golden.decoding.probes import contrast

SYMBOLS = list("abcdefghrst")


def trees(count):
    rng = random.Random(0)
    return [tw.parse(reference.random_tree(rng, 2)) for _ in range(count)]


def test_only_the_right_structure_is_exact(connect):
    device, originals = connect("golden"), trees(20)
    found = device.decode(device.encode(originals), SYMBOLS)
    assert [(one.structure, one.exact) for one in found] == [(tree, True) for tree in originals]


def test_an_unknown_symbol_leaves_the_parts_around_it(connect, target):
    device = connect(target)
    partial = device.decode(device.encode("f(a, g(b))"), list("fag"))
    assert (partial.exact, partial.structure) == (False, tw.parse("{f(a), f(@2=g)}"))


@pytest.mark.parametrize(
    "lost, gained, symbols, work",
    [
        (0, 0, SYMBOLS[2:], 5000),
        (0.05, 0.03, SYMBOLS[2:], 5000),
        (0.15, 0, SYMBOLS, 1000),
        (0, 0, SYMBOLS, 60),
    ],
    ids=["unknown heads", "noise too", "heavy loss", "cut short"],
)
def test_nothing_false_is_returned(connect, lost, gained, symbols, work):
    device, originals, rng = connect("golden"), trees(30), np.random.default_rng(0)
    vectors = device.encode(originals)
    damaged = vectors & (rng.random(vectors.shape) >= lost) | (rng.random(vectors.shape) < gained)
    found = device.decode(damaged, symbols, work=work)
    for tree, one, intact, vector in zip(originals, found, vectors, damaged, strict=True):
        assert set(one.links) <= set(tree.links) and one.symbols <= set(tree.heads)
        assert one.whole == (one.structure == tree) or not tree.edges
        assert one.exact == (one.whole and vector == intact)
    assert any(one.links for one in found if not one.whole)


def test_an_edge_is_not_given_to_another_parent(connect):
    """Without `g` in the vocabulary, the chunk of `g(r=x)` is nearly that of `r=x` under any other head."""
    device, others = connect("golden"), [f"h{i}" for i in range(12)]
    originals = [tw.parse(f"f(g(r=x{i}, s=y), {', '.join(others)})") for i in range(6)]
    vectors = device.encode(originals)
    damaged = vectors & (np.random.default_rng(0).random(vectors.shape) >= 0.05)
    symbols = set().union(*(tree.symbols for tree in originals)) - {"g"}
    assert {link[0] for one in device.decode(damaged, symbols) for link in one.links} == {"f"}


@pytest.mark.parametrize("inside, outside", [((4, 0), (0, 3)), ((3, 2), (1, 4)), ((0, 2), (5, 0))])
def test_contrast_counts_every_way_to_pick_the_inside(inside, outside):
    bits = [1] * (inside[0] + outside[0]) + [0] * (inside[1] + outside[1])
    chance = np.mean([sum(picked) >= inside[0] for picked in combinations(bits, sum(inside))])
    assert exp(-contrast(inside, outside)) == pytest.approx(chance)
