import numpy as np
import pytest

from thinwire.golden.errors import InputError
from thinwire.golden.structures import Leaf, as_structure, parse


class Blob(Leaf):
    fingerprint = b"\xab"


SHARED = ("g", "b")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("f(a)", "f(a)"),
        (("f", "a", ("g", "b")), "f(a, g(b))"),
        (("f", "g(b)"), 'f("g(b)")'),
        (["a", {"b", "c"}, frozenset(), ()], "[a, {b, c}, [], []]"),
        ({"k": None, 2: True, "x": [1, 2.5, 3.0, 1e300]}, "{k=null, 2=true, x=[1, 2.5, 3, 1e+300]}"),
        ([np.int8(3), np.float32(0.5), np.True_, np.str_("s"), float("inf")], "[3, 0.5, true, s, Infinity]"),
        (("f", SHARED, SHARED), "f(g(b), g(b))"),
        (("f", parse("#1=g(#1#)"), "a"), "f(#1=g(#1#), a)"),
        ((Blob(), {"k": Blob()}), "#<ab>({k=#<ab>})"),
    ],
)
def test_examples(value, text):
    assert as_structure(value) == parse(text)


def test_a_leaf_stays_itself_and_is_no_symbol():
    blob = Blob()
    structure = as_structure(("f", blob))
    assert (structure.heads, structure.symbols, str(structure)) == (("f", blob), {"f"}, "f(#<ab>)")


@pytest.mark.parametrize("value", [b"a", [object()], (["f"], "a"), {("a", "b"): 1}, [1j]])
def test_other_types_are_refused(value):
    with pytest.raises(InputError, match="cannot be a symbol"):
        as_structure(value)


@pytest.mark.parametrize("width", [0, 5000])
def test_a_list_that_contains_itself_is_refused(width):
    loop = ["a"] * width
    loop.insert(0, {"again": loop})
    with pytest.raises(InputError, match="contains itself"):
        as_structure(loop)


@pytest.mark.parametrize(("copies", "levels", "cause"), [(2, 100, "larger"), (1, 5000, "deeper")])
def test_limits(copies, levels, cause):
    value = "a"
    for _ in range(levels):
        value = [value] * copies
    with pytest.raises(InputError, match=cause):
        as_structure(value)
