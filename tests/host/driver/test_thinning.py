"""Every target against the paper's Figure 4."""

import numpy as np
import pytest

import thinwire as tw
from tests import reference

MODES = "additive", "subtractive"


@pytest.mark.parametrize("n", [1000, 4099, 10_000, 100_000])
def test_explicit_shifts_equal_a_loop_over_the_bits(connect, target, n):
    device, rng = connect(target, n=n), np.random.default_rng(n)
    edges = [31, 32, 33, 63, 64, 65, 255, 256, 257, n - 257, n - 256, n - 64, n % 256, n // 2]
    z = np.array([rng.random(n) < 0.03, np.zeros(n), np.ones(n)], bool)
    lists = [[1], [n - 1], edges[::2], edges[1::2]] if n > 10_000 else [[], [1], [n - 1], edges, *zip(edges)]
    for shifts, mode in zip(lists, MODES * 9, strict=False):
        expected = [reference.figure_4(row, shifts, mode) for row in z]
        assert np.array_equal(device.thin(z, mode=mode, shifts=shifts), expected)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("label", "k"), [(1, 0), (1, 1), (1, 34), (2, 34), (3, 64), (4, 347), (1, 2500), (2, 3588)]
)
def test_k_means_exactly_the_scheduled_shifts(connect, target, mode, label, k):
    device = connect(target, n=4099, m=3)
    z, context = device.atoms([str(i) for i in range(99)]), device.atoms("c")
    z = np.asarray(z).any(axis=0)
    shifts = device.space.shifts(label, k)
    expected = reference.one_pass(reference.places(z), reference.places(context), shifts, mode, 4099)
    assert reference.places(device.thin(z, mode=mode, label=label, k=k, context=context)) == expected


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("components", [2, 3, 5])
def test_figure_4b_stops_at_the_first_shift_that_reaches_the_count(connect, target, mode, components):
    device = connect(target)
    z = np.asarray(device.atoms(list("abcde"[:components]))).any(axis=0)
    w, thinned = np.zeros_like(z), None
    for r in device.space.shifts(2, 400):
        w |= np.roll(z, -r)
        thinned = z & w if mode == "additive" else z & ~w
        if thinned.sum() >= 100 if mode == "additive" else thinned.sum() <= 100:
            break
    assert np.array_equal(device.thin(z, mode=mode, label=2, stop="count"), thinned)


def test_default_thinning_follows_its_rule(connect, target):
    device, rng = connect(target), np.random.default_rng(0)
    z = rng.random((30, 10_000)) < np.geomspace(0.005, 0.9, 30)[:, None]
    expected = [reference.thin(device.space, reference.places(row), 3) for row in z]
    assert [reference.places(row) for row in device.thin(z, label=3)] == expected


@pytest.mark.parametrize("stop", ["estimate", "count"])
@pytest.mark.parametrize("mode", MODES)
def test_a_request_that_cannot_be_met_is_an_error(connect, target, mode, stop):
    device = connect(target)
    a, b = device.atoms(["a", "b"])
    nearly_full = np.arange(10_000) % 1000 > 0
    for z, context in (np.ones(10_000), None), (nearly_full, None), (a | b, np.zeros(10_000)):
        if mode == "additive" and stop == "estimate" and z is nearly_full:
            continue  # One additive shift doubles the holes, and trimming then does what is asked.
        with pytest.raises(tw.ThinningError, match="saturated"):
            device.thin(z, mode=mode, stop=stop, context=context)
    assert device.thin(a, mode=mode, stop=stop) == a
    assert not device.thin(np.zeros(10_000), mode=mode, stop=stop).ones


@pytest.mark.parametrize("n", [8, 255, 256, 257, 4099])
def test_shift_and_overlap(connect, target, n):
    device, rng = connect(target, n=n, m=1), np.random.default_rng(n)
    x, y = rng.random((2, 2, n)) < 0.5, rng.random(n) < 0.1
    for by in 0, 1, -1, n + 5, n // 2:
        assert np.array_equal(device.shift(x, by), np.roll(x, -by, axis=-1))
    assert np.array_equal(device.overlap(x, y), (x & y).sum(axis=-1))
    assert device.overlap(y, y) == y.sum()


def test_empty_batches(connect, target):
    device = connect(target)
    nothing = device.atoms([])
    for result in nothing, device.encode([]), device.thin(nothing), device.shift(nothing, 1):
        assert result.shape == (0, 10_000)
    assert device.overlap(nothing, nothing).shape == (0,)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"mode": "add"}, "mode must be one of additive, subtractive"),
        ({"label": 0}, "label must be at least 1"),
        ({"ones": 0}, "ones must be at least 1"),
        ({"k": 3, "ones": 5}, "k fixes the shifts, so ones"),
        ({"shifts": [1], "label": 2}, "shifts fixes the shifts, so label"),
        ({"shifts": [1.5]}, "a shift must be a whole number"),
        ({"stop": "never"}, "stop must be one of"),
        ({"context": np.zeros((2, 10_000))}, "do not pair up"),
    ],
)
def test_bad_options_are_refused_by_name(connect, options, cause):
    with pytest.raises(tw.InputError, match=cause):
        connect("golden").thin(np.zeros((3, 10_000)), **options)


def test_an_n_too_large_for_the_target_is_refused():
    with pytest.raises(tw.TargetError, match="n=131,073 is too large"):
        tw.connect("sim", tw.Space(n=131_073))
    with pytest.raises(tw.TargetError, match="n=20,000 is too large for this target"):
        tw.connect("sim:icebreaker", tw.Space(n=20_000))


def test_sim_works_in_gateware_alone(connect, monkeypatch):
    device = connect("sim")
    for kernel in "codes.packed.unroll", "codes.packed.overlap", "codes.atoms.draw":
        monkeypatch.setattr(f"thinwire.golden.{kernel}", None)
    index = device.index(["f(a, b)", "g(c)"], scheme="nested")
    assert index.search(["g(c)"])[0][0].position == 1
    assert device.overlap(*device.atoms(["a", "a"])) == 100
    assert device.stats.cycles > 1000


def test_a_closed_device_keeps_its_stats_and_refuses_work():
    with tw.connect("sim") as device:
        device.atoms("a")
    assert device.stats.cycles > 100
    assert device.stats.link_bytes > 100
    with pytest.raises(tw.TargetError, match="closed"):
        device.atoms("a")
