import random

import pytest

import thinwire as tw
from thinwire.golden.thinning.choice import FRACTION, exact_k

SIZES = [
    *range(8, 80),
    1000,
    1024,
    4099,
    10_000,
    65_536,
    100_000,
    *random.Random(1).sample(range(80, 20_000), 30),
]


def test_no_shift_is_zero_or_repeats_even_at_the_largest_k():
    for n in SIZES:
        space = tw.Space(n, 1)
        margin = space.schedule.margin
        for label in 1, 2, 3, 8, 1001:
            shifts = space.shifts(label, n - 2 * margin + 1)
            assert sorted(shifts) == list(range(margin, n - margin + 1))
            assert space.shifts(label, n // 3) == shifts[: n // 3]
        with pytest.raises(tw.InputError, match="k must be at most"):
            space.shifts(1, n)


def test_neighbouring_labels_have_disjoint_single_runs():
    for n in SIZES:
        schedule = tw.Space(n, 1).schedule
        for label in range(1, 30):
            runs = [schedule.run(each, max(1, schedule.longest(each))) for each in (label, label + 1)]
            assert schedule.runs(label, runs[0].length) == (runs[0],)
            assert not set(runs[0].shifts) & set(runs[1].shifts)


def test_positions_never_differ_by_a_thinning_shift():
    for n in SIZES:
        schedule = tw.Space(n, 1).schedule
        shifts = (0, *schedule.positions(3))
        assert len(set(shifts)) == len(shifts)
        assert max(shifts) - min(shifts) < schedule.margin


def test_label_one_fits_a_streaming_core():
    assert all(max(tw.Space(n, 1).shifts(1, 34)) < 2048 for n in SIZES if n >= 64)


TABLE_3 = {0.001: [346.2, 135.0, 71.8, 44.5, 30.3, 21.9], 0.005: [69.0, 26.8, 14.2, 8.8, 6.0, 4.3]}
TABLE_3[0.01] = [34.3, 13.3, 7.0, 4.4, 2.9, 2.1]
TABLE_4 = {0.001: [346.2, 365.7, 345.9, 321.1, 297.7, 277.0], 0.005: [69.0, 72.7, 68.6, 63.6, 58.8, 54.6]}
TABLE_4[0.01] = [34.3, 36.1, 34.0, 31.4, 29.0, 26.8]


@pytest.mark.parametrize(("table", "additive"), [(TABLE_3, True), (TABLE_4, False)])
def test_k_matches_the_papers_tables(table, additive):
    n = 100_000
    for density, row in table.items():
        m = round(n * density)
        found = [exact_k(n, s * m, s * m, m, additive) / 2**FRACTION for s in range(2, 8)]
        assert found == pytest.approx(row, rel=0.01, abs=0.06)
