import random

import pytest

from tests.hdl.cores.streams import exchange
from thinwire.hdl import Overlap, Popcount
from thinwire.hdl.cores.traffic import Traffic


@pytest.mark.parametrize("kind", [Popcount, Overlap])
@pytest.mark.parametrize(("n", "width", "depth"), [(1, 1, 1), (5, 8, 2), (30, 7, 1), (64, 32, 3)])
def test_counts_despite_long_stalls_and_misplaced_lasts(kind, n, width, depth):
    core, rng = kind(n=n, width=width, depth=depth), random.Random(n)
    traffic, expected = Traffic(width, rng), []
    for _ in range(40):
        words = rng.choice([core.words, core.words, rng.randint(1, core.words + 2)])
        vectors = [rng.choice([2**n - 1, rng.getrandbits(n)]) for _ in range(core.operands)]
        traffic.send(n, *vectors, words=words)
        ones = (vectors[0] & vectors[-1] & 2 ** (words * width) - 1).bit_count()
        expected.append(ones | 1 << 32 | (words != core.words) << 33)
    assert exchange(core, traffic.given, 40, pause=0.1, stall=0.85).words == expected


@pytest.mark.parametrize(("n", "width", "latency"), [(10_000, 1024, 19), (64, 64, 13), (3, 1, 6)])
def test_a_word_a_clock_with_an_exact_latency(n, width, latency):
    core = Overlap(n=n, width=width)
    vectors = 60 // core.words
    seen = exchange(core, ([0] * (core.words - 1) + [1 << 2 * width]) * vectors, vectors)
    assert seen.taken == list(range(60))
    assert core.latency == latency
    assert seen.given == [clock + latency for clock in seen.taken[core.words - 1 :: core.words]]
