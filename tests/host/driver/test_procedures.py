import numpy as np
import pytest

import thinwire as tw
from tests.reference import bits, one_pass, places, shifted

MODES = ["additive", "subtractive"]


def sample(seed, count, n, density):
    return np.random.default_rng(seed).random((count, n)) < density


def test_direct_conjunction_is_the_and_of_all(connect, target):
    device, x = connect(target, n=333, m=9), sample(0, 12, 333, 0.7).reshape(3, 4, 333)
    assert np.array_equal(device.conjoin(x), x.all(axis=0))
    assert np.array_equal(device.conjoin([x[0, 0], x[1]]), x[0, 0] & x[1])
    assert np.array_equal(device.conjoin([x[0, 0]]), x[0, 0])


def test_permutive_thinning_is_equation_4_5(connect, target):
    device, z = connect(target, n=333, m=9), sample(1, 3, 333, 0.3)
    (shift,) = device.space.shifts(2, 1)
    assert np.array_equal(device.thin_permutive(z, label=2), z & np.roll(z, -shift, axis=1))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("count", [2, 3, 5])
def test_self_exclusive_thinning_leaves_out_each_component(connect, target, mode, count):
    device, x = connect(target, n=501, m=20), sample(count, count, 501, 0.06)
    sets = [places(each) for each in x]
    for options in {"shifts": [7, 100, 499]}, {"label": 2, "k": 5}:
        shifts = options.get("shifts") or device.space.shifts(2, 5)
        others = [set().union(*sets[:s], *sets[s + 1 :]) for s in range(count)]
        expected = set().union(
            *(one_pass(*pair, shifts, mode, 501) for pair in zip(sets, others, strict=True))
        )
        assert places(device.thin_exclusive(x, mode=mode, **options)) == expected


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("count", "ones"), [(2, None), (3, None), (5, None), (5, 300), (3, 50)])
def test_self_exclusive_thinning_chooses_k(connect, mode, count, ones):
    device = connect("golden")
    parts = [device.atoms([f"{part} {run}" for run in range(40)]) for part in range(count)]
    thinned = device.thin_exclusive(parts, mode=mode, ones=ones)
    assert thinned.ones.mean() == pytest.approx(ones or 100, rel=0.1)
    on_chip = connect("sim").thin_exclusive([part[0] for part in parts], mode=mode, ones=ones)
    assert on_chip == thinned[0]


def test_self_exclusive_thinning_passes_the_sparse_and_refuses_the_impossible(connect):
    device = connect("golden")
    a, b = device.atoms(["a", "b"])
    assert device.thin_exclusive([a, b], ones=200) == a | b
    for parts in [a | b, a & ~a], [a, ~a]:
        with pytest.raises(tw.ThinningError):
            device.thin_exclusive(parts)
    with pytest.raises(tw.ThinningError):
        device.thin_exclusive(device.atoms(map(str, range(30))), mode="additive")


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("ones", [4000, 2000, 1000, 500, 250])
def test_thinning_reaches_every_depth_of_section_7_3(connect, mode, ones):
    device = connect("golden", n=100_000, m=1000)
    z = np.asarray(device.atoms(list("abcde"))).any(axis=0)
    assert device.thin(z, mode=mode, ones=ones).ones == pytest.approx(ones, rel=0.15)


def test_identities_of_section_5(connect, target):
    device = connect(target)
    a, b, c, d = device.atoms(list("abcd"))

    def by(u, w, mode):
        return device.thin(u, context=w, mode=mode, k=9)

    for mode in MODES:
        z = a | b | c
        assert device.thin(z, mode=mode, k=9) == by(a, z, mode) | by(b, z, mode) | by(c, z, mode)
    assert by(a, b | c, "additive") == by(a, b, "additive") | by(a, c, "additive")
    assert by(a, b | c | d, MODES[1]) == by(by(by(a, b, MODES[1]), c, MODES[1]), d, MODES[1])


def test_order_by_shift_and_by_role(connect, target):
    device = connect(target)
    a, b, first, second = device.atoms(["a", "b", "first", "second"])
    assert device.place(a, 0) == a
    assert places(device.place(a, 3, label=2)) == shifted(
        places(a), device.space.schedule.positions(2)[2], 10_000
    )
    assert device.place(a, 3, label=2) != device.place(a, 3)
    assert device.bind([first, second], a, label=2) == device.thin([first | a, second | a], label=2)
    ab, ba = (device.thin(device.place(x, 1) | device.place(y, 2)) for x, y in [(a, b), (b, a)])
    assert ab == device.encode("[a, b]", "nested") and tw.similarity(ab, ba) < 0.1
    ab, ba = (device.bind(first, x) | device.bind(second, y) for x, y in [(a, b), (b, a)])
    assert tw.similarity(ab, ba) == pytest.approx(0.5**0.5, abs=0.1)


def field(threshold, *bundles):
    """Neurons that sum what their bundles of (weights, activity) bring, and fire above a threshold."""
    return sum(weights @ activity.astype(int) for weights, activity in bundles) > threshold


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("shifts", [False, True])
def test_the_circuits_of_figures_3_5_and_6(connect, seed, shifts):
    n, rng = 211, np.random.default_rng(seed)
    device, (z, w) = connect("golden", n=n, m=9), sample(seed, 2, n, 0.15)
    offsets = device.space.shifts(1, 4)
    orders = [(np.arange(n) + r) % n if shifts else rng.permutation(n) for r in offsets]
    direct = np.eye(n, dtype=int)
    permutive = [direct[order] for order in orders]
    for f_in2, context in (z, None), (w, w):
        f_int = field(0.5, *((bundle, f_in2) for bundle in permutive))
        circuits = [
            (1, "additive", field(1.5, (direct, z), (permutive[0], f_in2))),
            (4, "additive", field(1.5, (direct, z), (direct, f_int))),
            (4, "subtractive", field(0.5, (direct, z), *((-bundle, f_in2) for bundle in permutive))),
        ]
        for k, mode, f_out in circuits:
            assert 0 < f_out.sum() < z.sum()
            assert np.array_equal(device.thin_permuted(z, orders[:k], mode=mode, context=context), f_out)
            if shifts:
                on_chip = connect("sim", n=n, m=9).thin(z, k=k, mode=mode, context=context)
                assert np.array_equal(on_chip, f_out)


def test_a_chip_refuses_arbitrary_permutations(connect):
    with pytest.raises(tw.TargetError, match="only by shifts"):
        connect("sim", n=64, m=4).thin_permuted(bits({1}, 64), np.arange(64))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda device, a: device.conjoin([]), "at least one"),
        (lambda device, a: device.conjoin(a), "components must be a list, not <Vectors: one"),
        (lambda device, a: device.conjoin([[a, a], [a, a, a]]), "do not pair up"),
        (lambda device, a: device.thin_exclusive([a]), "at least 2"),
        (lambda device, a: device.thin_exclusive([a] * 513), "at most 512"),
        (lambda device, a: device.place(a, 4), "position must be at most 3"),
        (lambda device, a: device.thin_permuted(a, np.zeros(64, int)), "each place"),
        (lambda device, a: device.thin_permuted(a, np.arange(63)), "shape"),
        (lambda device, a: device.thin_permuted(a, [[0], [0, 1]]), "64 places"),
    ],
)
def test_bad_arguments_are_named(connect, call, message):
    device = connect("golden", n=64, m=4)
    with pytest.raises(tw.InputError, match=message):
        call(device, device.atoms("a"))
