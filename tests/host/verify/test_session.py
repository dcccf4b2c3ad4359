from contextlib import closing

import numpy as np
import pytest

from thinwire.golden.errors import InputError, TargetError
from thinwire.golden.machine.frames import BUSY, Decoder, Frame
from thinwire.golden.machine.isa import Limits
from thinwire.link import Link
from thinwire.sim.targets import open_sim
from thinwire.verify.cases import FAMILIES, cases
from thinwire.verify.session import differ, verify
from thinwire.verify.situations import Situation
from thinwire.verify.tap import Tap


def run(alter=None, **options):
    """Verify `sim`, whose replies pass through `alter` and get a new CRC, as a faulty chip's would."""
    pipe, decoder = open_sim(), Decoder()
    with closing(Link(pipe)) as link:
        if alter:
            read = pipe.read
            pipe.read = lambda timeout: (
                b"".join(
                    Frame(header, alter(reply)).encode() for header, reply in decoder.feed(read(timeout))
                )
                or bytes([BUSY])
            )
        return verify(link, **options)


def test_sim_agrees_and_meets_every_situation():
    outcome = run()
    assert outcome.mismatch is None
    assert outcome.cases > 1000 and outcome.cycles > 1e6
    assert set(outcome.situations) == set(Situation)


def test_situations_are_those_of_the_cases_that_ran():
    assert set(run(only=["atoms/1021/0"]).situations) == {
        Situation.ATOM,
        Situation.RAGGED_N,
    }


def test_a_wrong_bit_is_found_and_named():
    # The first case sends ones at 0 and 1,020. Its last gap becomes one shorter.
    outcome = run(lambda reply: reply.replace(b"\xfe\xfe\x03\xff", b"\xfe\xfe\x02\xff"))
    assert (outcome.cases, outcome.mismatch.case) == (0, "transfer/1021/0")
    assert outcome.mismatch.difference.startswith("first wrong bit: bit 1019: expected 0, got 1")


@pytest.mark.parametrize("old, new, family", [(b"\1", b"\0", "validity"), (b"\2", b"\1", "limits")])
def test_a_wrong_status_is_a_mismatch(old, new, family):
    outcome = run(lambda reply: new if reply == old else reply, only=[f"{family}/1021/*"])
    assert outcome.mismatch.case.startswith(family)


def test_a_chip_that_is_busy_for_ever_has_hung():
    with closing(open_sim()) as pipe, pytest.raises(TargetError, match="hung"):
        tap = Tap(pipe, hang=1e-3)
        for _ in range(3):
            tap.read(1e-3)


def test_a_pattern_that_matches_nothing_does_not_pass():
    with pytest.raises(InputError, match="no case"):
        run(only=["nothing"], quick=True)


@pytest.mark.parametrize("max_n, width, words", [(8, 8, 4), (100, 16, 28), (5000, 32, 6000)])
def test_cases_keep_to_the_limits_and_to_their_seed(max_n, width, words):
    def listed(seed):
        limits = Limits(max_n, width, 8, 1, words, 16, 1)
        return [(name, space.n, case.what) for name, space, case in cases(limits, seed, quick=max_n > 100)]

    names, sizes, _ = zip(*listed(0), strict=True)
    assert len(set(names)) == len(names) and max(sizes) == min(max_n, 1021)
    assert len({name.split("/")[0] for name in names}) >= len(FAMILIES) - 3
    assert listed(0) == listed(0) != listed(1)


def test_differences():
    assert differ(None, None) is differ(np.arange(3), np.arange(3)) is None
    assert "cannot thin" in differ(None, np.arange(3))
    assert differ(np.arange(3), np.arange(2)) == "expected 3 values, got 2"
    assert "bit 2 of value [1]: expected 1, got 5" in differ(np.array([0, 1]), np.array([0, 5]))
    assert "bit 1 of vector 0: expected 0, got 1" in differ(np.eye(2, dtype=bool), np.ones((2, 2), bool))
