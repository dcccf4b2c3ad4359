import pytest

from thinwire.sim.faults import KINDS, Damage

DATA = bytes(range(256)) * 400


@pytest.mark.parametrize(("kind", "growth"), [("flip", 0), ("drop", -1), ("repeat", 1), ("insert", 1)])
def test_each_kind_strikes_at_its_rate(kind, growth):
    damage = Damage(0.01, [kind], "seed")
    damaged = damage(DATA)
    assert damage.count == pytest.approx(len(DATA) / 100, rel=0.1)
    assert damaged != DATA
    assert len(damaged) == len(DATA) + growth * damage.count


def test_cutting_the_stream_changes_nothing():
    damage = Damage(0.01, KINDS, "seed")
    pieces = [damage(DATA[start : start + 7]) for start in range(0, len(DATA), 7)]
    assert b"".join(pieces) == Damage(0.01, KINDS, "seed")(DATA)
