import pickle
import random
from collections import Counter
from hashlib import blake2b
from itertools import combinations, permutations

import numpy as np
import pytest

from tests.golden.structures.samples import random_structure
from thinwire.golden.errors import InputError
from thinwire.golden.structures import MAX_DEPTH, MAX_SIZE, Structure, parse


def renumbered(structure, numbers):
    heads = [structure.heads[numbers.index(node)] for node in range(len(numbers))]
    return heads, [(numbers[parent], role, numbers[child]) for parent, role, child in structure.edges]


def isomorphic(one, other):
    """Try every numbering that keeps the root."""
    for rest in permutations(range(1, len(one.heads))):
        heads, edges = renumbered(one, [0, *rest])
        if heads == list(other.heads) and Counter(edges) == Counter(other.edges):
            return True
    return False


@pytest.mark.parametrize("extra", [0, 1, 2])
def test_equal_exactly_when_isomorphic(extra):
    rng = random.Random(extra)
    made = [
        random_structure(rng, 5 - extra, extra, heads="aaab", roles=[None, None, None, 1]) for _ in range(90)
    ]
    verdicts = Counter((one == other, isomorphic(one, other)) for one, other in combinations(made, 2))
    assert set(verdicts) == {(True, True), (False, False)}


def test_numbering_and_edge_order_do_not_count():
    rng = random.Random(1)
    for _ in range(300):
        nodes = rng.randint(1, 30)
        structure = random_structure(rng, nodes, rng.choice([0, 1, 10]), heads="aab", roles=[None, None, "r"])
        heads, edges = renumbered(structure, [0, *rng.sample(range(1, nodes), nodes - 1)])
        rng.shuffle(edges)
        assert {Structure(heads, edges)} == {structure}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("f(#1=a, #1#)", "f(a, a)"),
        ("f{#1=g(a), #1#, g(a)}", "f{#1=g(a), #1#, #1#}"),
        ("#1=f(#1#)", "#1=f(f(#1#))"),
        ("f(a, b)", "f(b, a)"),
        ("f(a)", "f{a}"),
        ("f(a)", "f(1=a)"),
        ("{a, a}", "{a}"),
        ("[]", '""'),
        ("[a]", "a"),
        ("#<ab>", '"#<ab>"'),
    ],
)
def test_different(one, other):
    assert parse(one) != parse(other)


def test_fingerprints_are_pinned():
    def digest(text):
        return blake2b(text.encode(), digest_size=16).digest()

    inner = digest("1:g@0;_").hex()
    assert parse("f(é, role=g{[]})").fingerprint == digest(f"1:f=4:role#{inner}@1;1:é")
    assert parse("f(#1=a, r=#1#)").fingerprint == digest("graph[0]1:a[1]root1:f(1,0)=1:r(1,0)@1;")
    assert (
        parse("#1=f{g(#2=a), g(#2#), g(#1#), g(a)}").fingerprint.hex() == "08213f8a0a2045adc3469d80a917f1b3"
    )


def test_a_long_chain_of_alike_nodes_is_told_from_two_chains():
    nodes = 4000
    members = [(0, None, node) for node in range(1, nodes)]

    def cut_at(gap):
        return Structure("a" * nodes, members + [(n, 1, n + 1) for n in range(1, nodes - 1) if n != gap])

    assert cut_at(1500) != cut_at(1501)
    assert cut_at(1500) == cut_at(nodes - 1 - 1500)


def test_edges_are_listed_from_the_root_outwards():
    structure = Structure("fga", [(np.int64(1), np.int64(1), 2), (0, "r", 1)])
    assert structure.edges == ((0, "r", 1), (1, 1, 2))
    assert (structure.text, structure.is_tree) == ("f(r=g(a))", True)


def test_source_is_kept_apart_from_equality():
    plain = parse(" f( a, r = [b] ) ")
    named = plain.with_source(id="7", format="sexpr")
    assert (plain.id, plain.format, named.id, named.format) == (None, "call", "7", "sexpr")
    assert (named.text, named.symbols) == ("f( a, r = [b] )", {"f", "a", "r", "b"})
    assert pickle.loads(pickle.dumps(named)) == named == plain
    with pytest.raises(AttributeError):
        plain.heads = ()


@pytest.mark.parametrize(
    ("heads", "edges", "cause"),
    [
        ([], [], "at least one node"),
        ([3], [], "not int"),
        (["\ud800"], [], "not a Unicode character"),
        ("ab", [], "node 1 cannot be reached"),
        ("ab", [(0, 1, -1)], "the last is 1"),
        ("ab", [(0, 0, 1)], "positions run from 1"),
        ("ab", [(0, 1.5, 1)], "an edge is"),
        ("ab", [(0, 1)], "an edge is"),
        ("ab", [(0, 1, 1)] * (MAX_SIZE + 1), "larger than the limit"),
        ("a" * (MAX_DEPTH + 2), [(n, 1, n + 1) for n in range(MAX_DEPTH + 1)], "deeper than the limit"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "",
)
def test_refused(heads, edges, cause):
    with pytest.raises(InputError, match=cause):
        Structure(heads, edges)
