# amaranth: UnusedElaboratable=no
import random
from itertools import islice

import pytest

from tests.hdl.cores.streams import exchange
from thinwire.golden.errors import InputError
from thinwire.golden.thinning.schedule import Run
from thinwire.hdl import Thinner
from thinwire.hdl.cores.parts.dilation import find_runs
from thinwire.hdl.cores.traffic import Traffic, probes


def figure_4(core, z):
    bit = [z >> i & 1 for i in range(core.n)]
    met = [any(bit[(i + r) % core.n] for r in core.shifts) for i in range(core.n)]
    return sum((bit[i] and met[i] == (core.mode == "additive")) << i for i in range(core.n))


def script(core, lengths, seed=0):
    traffic = Traffic(core.width, random.Random(seed))
    for words in lengths:
        (z,) = traffic.send(core.n, traffic.vector(core.n, 0.7 / (len(core.shifts) + 0.5)), words=words)
        traffic.expect(core.n, figure_4(core, z), fault=words != core.words)
    return traffic


def random_shape(rng):
    n = rng.choice([8, 9, 16, rng.randint(8, 90)])
    run = range(rng.randint(1, 3), rng.randint(4, n), rng.randint(1, 3))
    return {
        "n": n,
        "width": rng.choice([3, 4, 8, n, n // 2, n + 5, 2 * n, rng.randint(5, 70)]),
        "shifts": rng.choice([[n - 1], [1], rng.sample(range(1, n), 6), run, [*run, n - 2]]),
        "mode": rng.choice(["additive", "subtractive"]),
        "depth": rng.randint(1, 3),
    }


@pytest.mark.parametrize("seed", range(24))
def test_any_shape_thins_as_figure_4_despite_stalls_and_misplaced_lasts(seed):
    core = Thinner(**random_shape(random.Random(seed)))
    words = core.words
    traffic = script(core, [words, words, words + 2, words, 1, words, max(words - 1, 1), words], seed)
    seen = exchange(core, traffic.given, len(traffic.expected), pause=seed % 3 / 4, stall=seed % 2 / 2)
    assert seen.words == traffic.expected


@pytest.mark.parametrize(
    ("shape", "interval", "latency"),
    [
        ({"n": 1000, "width": 64, "shifts": [3, 17, 999]}, 16, 20),
        ({"n": 10_000, "width": 256, "k": 34}, 42, 9),
        ({"n": 100_000, "width": 3600, "label": 1, "k": 34, "depth": 2}, 28, 5),
        ({"n": 100_000, "width": 4032, "label": 1, "k": 34}, 25, 7),
        ({"n": 20, "width": 64, "shifts": [19]}, 1, 4),
        ({"n": 20, "width": 20, "shifts": [19]}, 1, 5),
        ({"n": 12, "width": 1, "shifts": [1]}, 13, 4),
    ],
)
def test_exact_clocks(shape, interval, latency):
    core = Thinner(**shape)
    seen = exchange(core, ([0] * (core.words - 1) + [1 << core.width]) * 3, 3 * core.words)
    assert (core.interval, core.latency) == (interval, latency)
    assert seen.taken[:: core.words] == [0, interval, 2 * interval]
    assert seen.given == [clock + latency for clock in seen.taken]


@pytest.mark.parametrize("length", [*range(5, 24), 34, 41, 42, 43, 52, 53, 54, 55, 56])
def test_each_place_of_a_group_sees_a_whole_run_and_no_more(length):
    stride = 1 + length % 2
    n, shifts = (length + 12) * stride, range(2, 2 + length * stride, stride)
    core = Thinner(n=n, width=n // 2 + 1, shifts=shifts, mode="additive", depth=1 + length % 3)
    traffic = Traffic(core.width, random.Random(0))
    for distance in 1, *shifts, shifts[-1] + stride:
        for place in range(0, 3 * stride, stride):
            z = 1 << place | 1 << place + distance
            traffic.send(n, z)
            traffic.expect(
                n, (distance in shifts) << place | (n - distance in shifts) << place + distance, fault=False
            )
    assert exchange(core, traffic.given, len(traffic.expected)).words == traffic.expected


def test_a_result_does_not_wait_for_the_next_vector_to_end():
    core = Thinner(n=40, width=8, shifts=[2, 39])
    traffic = script(core, [5, 5])
    assert exchange(core, traffic.given[:6], 5).words == traffic.expected[:5]


@pytest.mark.parametrize(("n", "k"), [(8, 3), (1000, 34), (1000, 100), (10_000, 346)])
def test_the_testbenchs_probes_would_miss_any_one_shift(n, k):
    shifts = Thinner(n=n, width=64, k=k).shifts
    deciding = set()
    for z in islice(probes(n, shifts, random.Random(0)), 32):
        ones = {place for place in range(n) if z >> place & 1}
        met = [[r for r in shifts if (place + r) % n in ones] for place in ones]
        deciding.update(r for those in met if len(those) == 1 for r in those)
    assert deciding == set(shifts)


def test_runs_are_found_among_other_shifts():
    shifts = [*range(512, 580, 2), 7, 515, *range(901, 1000, 16)]
    assert find_runs(shifts, 64) == [Run(7), Run(512, 2, 34), Run(515), Run(901, 16, 7)]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("n", {"n": 0, "k": 1}),
        ("width", {"width": 0, "k": 1}),
        ("width", {"width": 2.5, "k": 1}),
        ("mode", {"mode": "both", "k": 1}),
        ("depth", {"depth": 0, "k": 1}),
        ("k", {"k": 0}),
        ("k", {"k": 100}),
        ("k", {"k": 2, "shifts": [1]}),
        ("label", {"label": 0, "k": 1}),
        ("shifts", {}),
        *(("shifts", {"shifts": shifts}) for shifts in ([], [0], [100], [-1], 3, "3,4")),
    ],
)
def test_refuses_a_senseless_parameter_by_name(name, options):
    with pytest.raises(InputError, match=f"^{name} "):
        Thinner(**{"n": 100, "width": 8} | options)
