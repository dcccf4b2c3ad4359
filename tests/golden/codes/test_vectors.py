import numpy as np
import pytest

import thinwire as tw
from tests import reference
from thinwire.golden.codes import atoms, packed


@pytest.mark.parametrize(
    ("space", "cause"),
    [
        ({"n": 0}, "n must be at least 8"),
        ({"n": 10**12}, "n must be at most"),
        ({"n": 100, "m": 100}, "m .* must be at most 50"),
        ({"m": 0}, "m .* must be at least 1"),
        ({"n": 1e4}, "n must be a whole number"),
        ({"seed": -1}, "seed must be at least 0"),
        ({"seed": "x"}, "seed must be a whole number"),
    ],
)
def test_an_impossible_space_is_refused(space, cause):
    with pytest.raises(tw.Error, match=cause):
        tw.Space(**space)


@pytest.mark.parametrize("n", [8, 63, 64, 65, 1000])
def test_vectors_act_as_booleans(n):
    rng, space = np.random.default_rng(n), tw.Space(n, 1)
    x, y = rng.random((2, 3, n)) < 0.5, rng.random((3, n)) < 0.5
    v, w = tw.Vectors.of(space, x.astype(int)), tw.Vectors.of(space, y)
    for found, expected in (v | w, x | y), (v & y, x & y), (y ^ v, y ^ x), (~v, ~x), (v[1, ::2], x[1, ::2]):
        assert np.asarray(found).dtype == bool
        assert np.array_equal(found, expected)
        assert np.array_equal(found.ones, expected.sum(axis=-1))
    assert tw.Vectors.of(space, list(w)) == w != ~w


@pytest.mark.parametrize(
    ("bits", "cause"),
    [
        (np.zeros(99), "99 bits, but the space has n=100"),
        (np.full(100, 2), "only 0 and 1, not 2"),
        (np.full(100, np.nan), "only 0 and 1, not nan"),
        ("0101", "expected vectors"),
        ([[0] * 100, [0] * 99], "same shape"),
        (tw.Vectors.of(tw.Space(100, 5, seed=1), np.zeros(100)), "cannot be mixed"),
    ],
)
def test_what_is_no_vector_of_the_space_is_refused(bits, cause):
    with pytest.raises(tw.InputError, match=cause):
        tw.Vectors.of(tw.Space(100, 5), bits)


@pytest.mark.parametrize(("n", "m"), [(8, 4), (64, 32), (1000, 10), (1024, 300), (1025, 40), (10_000, 100)])
def test_atoms_follow_their_generator(n, m):
    space, names = tw.Space(n, m, seed=n), [f"s{i}" for i in range(70)]
    drawn = packed.unpack(atoms.draw([space.key(name.encode()) for name in names], n, m), n)
    assert [reference.places(row) for row in drawn] == [reference.atom(space, name) for name in names]


def test_atoms_are_like_ideal_random_ones(connect):
    bits = np.asarray(connect("golden").atoms([str(i) for i in range(1000)])).astype(np.float32)
    overlaps = (bits @ bits.T)[np.triu_indices(1000, 1)]
    assert overlaps.mean() == pytest.approx(1, abs=0.01)
    assert overlaps.var() == pytest.approx(0.98, abs=0.02)
    assert overlaps.max() <= 10
    assert bits.sum(axis=0).var() == pytest.approx(9.9, rel=0.06)


def test_an_index_cannot_reach_the_bits():
    bits = np.eye(3, 100, dtype=bool)
    vectors = tw.Vectors.of(tw.Space(100, 5), bits)
    assert vectors == bits
    for key in (0, 5), (..., slice(2)):
        with pytest.raises(IndexError, match="picks vectors from the batch"):
            vectors[key]


def test_a_bundle_of_plain_arrays_can_be_used(connect):
    device = connect("golden", seed=5)
    atoms = device.atoms(["a", "b", "c"])
    bits, expected = np.asarray(atoms), tw.bundle(atoms)
    assert tw.bundle(bits, space=device.space) == tw.bundle([bits[0], *atoms[1:]]) == expected
    assert tw.bundle([list(bits[:1]), [atoms[1]], [atoms[2]]]) == expected
    assert tw.similarity([bits[0], atoms[1]], bits[:2]).tolist() == [1, 1]
    plain = tw.bundle(bits, ones=1000)
    assert plain.dtype == bool and np.array_equal(plain, bits.any(axis=0))
    assert device.thin(plain) == device.thin(atoms[0] | atoms[1] | atoms[2])
    for space, cause in (tw.Space(), "cannot be mixed"), (10_000, "must be a Space"):
        with pytest.raises(tw.InputError, match=cause):
            tw.bundle(atoms, space=space)


def test_ragged_lists_are_refused():
    ragged = [[0] * 100, [0] * 99]
    for call in tw.bundle, lambda bits: tw.similarity(bits, bits):
        with pytest.raises(tw.InputError, match="same shape"):
            call(ragged)


@pytest.mark.parametrize("bad", [{1, 2}, 5, [[1], 2], [1, [2]], [[1, [2]]], "12", None])
def test_what_is_no_indices_or_bytes_is_refused(bad):
    for convert in tw.Vectors.from_indices, tw.Vectors.from_bytes:
        with pytest.raises(tw.InputError):
            convert(tw.Space(100, 5), bad)


def test_a_small_integer_type_counts_levels():
    assert tw.Space().levels("x", np.int8(5)) == tw.Space().levels("x", 5)


def test_a_list_that_contains_itself_is_refused():
    looped = [0]
    looped.append(looped)
    with pytest.raises(tw.InputError, match="same shape"):
        tw.Vectors.of(tw.Space(), looped)
