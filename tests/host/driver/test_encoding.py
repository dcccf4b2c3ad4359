"""Both encodings against a recursive statement of their rule, and the bits that must never change."""

import random
from hashlib import sha256

import numpy as np
import pytest

import thinwire as tw
from tests import reference

RULES = {"digest": reference.digest, "nested": lambda space, structure: reference.nested(space, structure)[0]}
CASES = [
    "a",
    "[]",
    "f(a, a, a)",
    "knows(agent=Sam, object=loves(agent=John, object=Mary))",
    "F(a, #1=f(y), f(y, #1#))",
    "f(x, r=y, r=z)",
    f"wide({', '.join(f'x{i}' for i in range(140))})",
]
TWINS = "f{g(a), g(b), g(a), g, g(c, h(a))}"


@pytest.mark.parametrize("scheme", RULES)
@pytest.mark.parametrize("space", [{}, {"n": 2051, "m": 30, "seed": 7}], ids=["default", "small"])
def test_encodings_follow_their_rule(connect, target, scheme, space):
    device, rng = connect(target, **space), random.Random(0)
    structures = [
        tw.parse(text) for text in [*CASES, TWINS, *(reference.random_tree(rng, 3) for _ in range(12))]
    ]
    found = [reference.places(vector) for vector in device.encode(structures, scheme)]
    assert found == [RULES[scheme](device.space, structure) for structure in structures]


@pytest.mark.parametrize("scheme", RULES)
def test_a_vector_can_be_a_leaf(connect, target, scheme):
    device = connect(target)
    leaf = device.shift(device.atoms("a"), 77)
    structure = tw.Structure(["f", leaf, "b"], [(0, 1, 1), (0, "r", 2)])
    assert reference.places(device.encode([("f", {"r": "b"}, leaf), structure], scheme)[1]) == RULES[scheme](
        device.space, structure
    )


def pin(vectors):
    return sha256(np.packbits(vectors).tobytes()).hexdigest()[:16]


def test_the_bits_are_pinned(connect, target):
    """Stored vectors depend on these. A change here breaks every index that users have saved."""
    device = connect(target)
    a, b, c = device.atoms(["a", "b", "Zoë"])
    found = {
        "first ones": sorted(reference.places(a))[:4],
        "shifts": [device.space.shifts(label, 2) for label in (1, 2, 3)],
        "atoms": pin([a, b, c]),
        "seeded": pin(connect(target, n=4099, m=41, seed=2**64 - 1).atoms("a")),
        "subtractive": pin(device.thin(a | b | c)),
        "additive": pin(device.thin(a | b, mode="additive", label=2, ones=150, context=c)),
        "figure 4B": pin(device.thin(a | b, mode="additive", stop="count")),
        "nested": pin(device.encode(CASES, "nested")),
        "digest": pin(device.encode(CASES)),
    }
    assert found == {
        "first ones": [590, 598, 707, 714],
        "shifts": [[512, 514], [1295, 1311], [2078, 2080]],
        "atoms": "2584a05b79f2b8e8",
        "seeded": "2a563124fb6ddc9d",
        "subtractive": "590b49368cf7340e",
        "additive": "1dd571b12be6108c",
        "figure 4B": "eda288b347674c9b",
        "nested": "1981704fa14cd1b0",
        "digest": "58c5446bd0ad039f",
    }


def test_order_and_roles_count_where_they_should(connect):
    device = connect("golden")
    for scheme in RULES:
        same = device.encode(["f(r=a, s={b, c})", "f(s={c, b}, r=a)"], scheme)
        assert same[0] == same[1]
        for pair in ["f(a, b)", "f(b, a)"], ["f(r=a, s=b)", "f(r=b, s=a)"], ["f(g(a), b)", "f(g(b), a)"]:
            assert tw.similarity(*device.encode(pair, scheme)) < 0.95


def test_a_string_is_parsed_only_in_the_outer_list(connect):
    device = connect("golden")
    assert device.encode([("f", "g(a)")]) == device.encode(['f("g(a)")']) != device.encode(["f(g(a))"])
    assert device.encode("f(a)") == device.encode(["f(a)"])[0]
    with pytest.raises(tw.InputError, match="a batch is a list, not a tuple"):
        device.encode(("f(a)", "f(b)"))


def test_what_cannot_be_encoded_is_an_error(connect, target):
    device = connect(target)
    with pytest.raises(tw.ParseError, match="line 2, column"):
        device.encode(["f(a,\n g(b"])
    with pytest.raises(tw.InputError, match="cycle"):
        device.encode(["#1=f(#1#)"], "nested")
    with pytest.raises(tw.ThinningError, match="saturated"):
        device.encode([{str(i) for i in range(1000)}], "nested")
    with pytest.raises(tw.InputError, match="needs a larger n"):
        device.encode([[str(i) for i in range(20_000)]])


def test_similarity_is_the_correlation_of_the_bits():
    rng = np.random.default_rng(0)
    x, y = rng.random((2, 5, 999)) < rng.random((2, 5, 1))
    assert tw.similarity(x, y) == pytest.approx(
        [reference.similarity(*pair) for pair in zip(x, y, strict=True)]
    )
    assert tw.similarity(x, x).tolist() == [1] * 5
    assert tw.similarity([np.zeros(999), np.ones(999)], np.zeros(999)).tolist() == [1, 0]


def test_an_error_names_its_item(connect, target):
    device = connect(target)
    with pytest.raises(tw.ParseError, match="item 3, line 1, column"):
        device.encode(["a", "b", "c", "g(b", "h("])
    wide = tw.parse(f"{{{', '.join(map(str, range(1000)))}}}").with_source(id="wide.txt#2")
    with pytest.raises(tw.ThinningError, match=r"wide\.txt#2: no number of shifts"):
        device.encode(["f(a)", wide, "f(b)"], "nested")
