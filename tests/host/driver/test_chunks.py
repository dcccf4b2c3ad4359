import random

import numpy as np
import pytest

import thinwire as tw
from tests.reference import random_tree
from thinwire.paper.experiments.retrieval import EXPRESSIONS


def test_the_expressions_of_section_8_bracket_by_bracket(connect, target):
    device = connect(target)

    def vector(x):
        return device.atoms(x) if isinstance(x, str) else x

    def bracket(label, *parts):
        return device.thin(np.any([vector(part) for part in parts], axis=0), label=label)

    def ordered(label, *parts):
        return bracket(label, *(device.place(vector(x), at, label=label) for at, x in enumerate(parts)))

    def loves(lover, loved):
        return bracket(2, "loves", bracket(1, "lover", lover), bracket(1, "loved", loved))

    equation_8_4 = bracket(2, "love", bracket(1, "loveagt", "john"), bracket(1, "loveobj", "mary"))
    written = {
        "8.1": ordered(2, "knows", "Sam", ordered(1, "loves", "John", "Mary")),
        "8.5": bracket(4, "know", bracket(3, "knowagt", "sam"), bracket(3, "knowobj", equation_8_4)),
        "8.7": bracket(2, ordered(1, "loves", "John", "Mary"), ordered(1, "loves", "Tom", "Wendy")),
        "8.13": bracket(3, loves("Tom", "Wendy"), loves("John", "Mary")),
        "8.15": ordered(2, "cause", ordered(1, "shout-at", "John", "Tom"), ordered(1, "hit", "Tom", "John")),
        # The paper counts this tree's labels down from the root, and `nested` counts up from the leaves.
        "8.17": bracket(
            4, bracket(2, "d", bracket(1, "a", "n")), bracket(3, "v", bracket(2, "p", bracket(1, "d", "n")))
        ),
        "8.18": ordered(3, "F", "a", ordered(1, "f", "y"), ordered(2, "f", "y", ordered(1, "F", "a", "b"))),
    }
    assert device.encode(list(EXPRESSIONS.values()), "nested") == device.vectors(
        [written[x] for x in EXPRESSIONS]
    )
    assert device.encode("F(#1=a, f(#2=y), f(#2#, F(#1#, b)))", "nested") == written["8.18"]
    equation_8_16 = device.encode("[[d, [a, n]], [v, [p, [d, n]]]]", "nested")
    nil = np.zeros(10_000, bool)
    right = ordered(3, nil, "v", ordered(2, nil, "p", ordered(1, nil, "d", "n")))
    assert equation_8_16 == ordered(4, nil, ordered(2, nil, "d", ordered(1, nil, "a", "n")), right)


def test_grouping_and_who_loves_whom_are_kept(connect):
    device = connect("golden", n=100_000, m=1000)
    left, right = device.encode(["{{a, b}, c}", "{a, {b, c}}"], "nested")
    assert tw.similarity(left, right) < 0.6
    for form in "loves({}, {})", "loves(lover={}, loved={})":
        true = [form.format(*couple) for couple in [("John", "Mary"), ("Tom", "Wendy")]]
        crossed = [form.format(*couple) for couple in [("John", "Wendy"), ("Tom", "Mary")]]
        both = device.encode("{" + ", ".join(true) + "}", "nested")
        scores = tw.similarity(device.encode(true + crossed, "nested"), both)
        assert min(scores[:2]) > max(scores[2:])


def test_the_expressions_come_back_level_by_level(connect, target):
    device, texts = connect(target), list(EXPRESSIONS.values())
    found = device.chunks(texts).retrieve(device.encode(texts, "nested"))
    assert found == [(tw.parse(text), True) for text in texts]


def test_components_come_from_an_alphabet(connect, target):
    device = connect(target)
    memory = device.chunks(symbols=list("abcdef"))
    a, b, c, z = device.atoms(list("abcz"))
    assert memory.retrieve(device.thin(a | b | c)) == (tw.parse("{a, b, c}"), True)
    assert memory.retrieve(device.thin(a | b | c, mode="additive", label=5)) == (tw.parse("{a, b, c}"), False)
    assert memory.retrieve([a, z, z & ~z]) == [(tw.parse("a"), True), (None, False), (None, False)]
    assert memory.retrieve(device.encode("f(a, b, c, a, e)", "nested")) == (
        tw.parse("f(a, b, c, a, e)"),
        True,
    )


@pytest.mark.parametrize(
    ("known", "text"),
    [
        (["g(a, b)", "g(a, c)", "g(b, a)"], "f(g(a, c), g(b, a))"),
        (["{a, b}", "{c, d}"], "{a, b, {c, d}}"),
        (["f(r=a, s=f)"], "f(r=a, s=f)"),
    ],
)
def test_similar_chunks_do_not_mislead(connect, known, text):
    for seed in range(8):
        device = connect("golden", seed=seed)
        found = device.chunks(known, symbols=["f"]).retrieve(device.encode(text, "nested"))
        assert found == (tw.parse(text), True)


def test_random_trees_come_back(connect):
    device, rng = connect("golden"), random.Random(0)
    texts = [random_tree(rng, 3, [f"x{number}" for number in range(30)]) for _ in range(40)]
    vectors = device.encode(texts, "nested")
    found = device.chunks(texts).retrieve(vectors)
    same = ((device.encode([structure for structure, _ in found], "nested") ^ vectors).ones == 0).tolist()
    assert [exact for _, exact in found] == same and sum(same) >= 38


def test_a_damaged_vector_is_retrieved_but_not_called_exact(connect):
    device = connect("golden")
    vector = np.asarray(device.encode("f(g(a), b)", "nested")) & (np.arange(10_000) % 4 > 0)
    assert device.chunks("f(g(a), b)").retrieve(device.atoms("noise") | vector) == (
        tw.parse("f(g(a), b)"),
        False,
    )


def test_an_empty_memory_is_refused(connect):
    with pytest.raises(tw.InputError, match="at least one"):
        connect("golden").chunks([])
