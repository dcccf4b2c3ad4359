import random

import pytest

from tests.golden.structures.samples import damaged, random_structure
from thinwire.golden.structures import MAX_DEPTH, MAX_SIZE, ParseError, Structure, parse


@pytest.mark.parametrize(
    ("text", "heads", "edges"),
    [
        ("f(a, role=g(b), c)", "fagbc", [(0, 1, 1), (0, "role", 2), (2, 1, 3), (0, 2, 4)]),
        ("see ( nmod . on = *  box , ? )", ["see", "* box", "?"], [(0, "nmod . on", 1), (0, 1, 2)]),
        ("[a, {b, k=v}]", [None, "a", None, "b", "v"], [(0, 1, 1), (0, 2, 2), (2, None, 3), (2, "k", 4)]),
        ("f{a, b}", "fab", [(0, None, 1), (0, None, 2)]),
        (r'"a(b"("\"="="\n")', ["a(b", "\n"], [(0, '"=', 1)]),
        ("f(@3=a, b, @=c)", "fabc", [(0, 3, 1), (0, 4, 2), (0, None, 3)]),
        ("#1=f(#2#, r=#2=g(#1#))", "fg", [(0, 1, 1), (0, "r", 1), (1, 1, 0)]),
        ("#tag(@home, 's)", ["#tag", "@home", "'s"], [(0, 1, 1), (0, 2, 2)]),
        ("f()", "f", []),
        ("{}", [None], []),
    ],
)
def test_examples(text, heads, edges):
    assert parse(text) == Structure(heads, edges)


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("", 1, 1, "no structure"),
        ("f(a,\n  g(b)", 1, 2, "never closed"),
        ("f(a,\n  g(b", 2, 4, "never closed"),
        ("f(a))", 1, 5, "expected the end"),
        ("f(a]", 1, 4, "expected ',' or '\\)'"),
        ("f(\n g(a)  b)", 2, 8, "found 'b'"),
        ("f(a,, b)", 1, 5, "expected a symbol"),
        ("f(a, )", 1, 6, "expected a symbol"),
        ("f(r=)", 1, 5, "expected a symbol"),
        ("f(r=s=a)", 1, 6, "'=' belongs"),
        ("a=b", 1, 2, "'=' belongs"),
        ("a, b", 1, 2, "expected the end"),
        ("(f a)", 1, 1, "s-expression"),
        ('f(a, "b)', 1, 6, "never closed"),
        ("f(a, #3#)", 1, 6, "refers to no"),
        ("f(#1=a, #1=b)", 1, 9, "defined twice"),
        ("#1=f(#1#(a))", 1, 6, "stand alone"),
    ],
)
def test_errors_have_a_place(text, line, column, cause):
    with pytest.raises(ParseError, match=f"^line {line}, column {column}: .*{cause}"):
        parse(text)


def test_str_parses_back_on_one_line():
    rng = random.Random(0)
    for _ in range(1500):
        structure = random_structure(rng, rng.randint(1, 12), rng.choice([0, 0, 1, 6]))
        assert parse(str(structure)) == structure
        assert str(structure).isprintable()


def test_a_shallow_graph_with_a_long_path_is_written_shallow():
    nodes = 3 * MAX_DEPTH
    edges = [(node, 1, node + 1) for node in range(nodes - 1)] + [(0, None, node) for node in range(nodes)]
    structure = Structure("a" * nodes, edges)
    assert parse(str(structure)) == structure


def test_fuzz():
    rng = random.Random(1)
    refused = 0
    for _ in range(5000):
        text = damaged(rng, str(random_structure(rng, rng.randint(1, 6), rng.choice([0, 1]))))
        try:
            structure = parse(text)
        except ParseError as error:
            refused += 1
            assert 1 <= error.column <= len(text.split("\n")[error.line - 1]) + 1
        else:
            assert Structure(structure.heads, structure.edges) == structure == parse(str(structure))
    assert 500 < refused < 4500


def test_limits():
    deepest = "f(" * MAX_DEPTH + "a" + ")" * MAX_DEPTH
    assert str(parse(deepest)) == deepest
    with pytest.raises(ParseError, match="deeper than the limit"):
        parse(f"f({deepest})")
    with pytest.raises(ParseError, match="larger than the limit"):
        parse("{" + "a," * MAX_SIZE + "a}")
