"""The nonce is fixed, because a random one now and then moves a count by a clock."""

from contextlib import closing

import pytest

from bench.harness.engine import thinning_cycles
from tests.hdl.accelerator.test_geometries import CONFIGS
from thinwire.boards import catalogue
from thinwire.hdl.accelerator import Accelerator
from thinwire.link import Link
from thinwire.sim.design import Design
from thinwire.sim.pipes import StreamPipe
from thinwire.sim.targets import open_sim


def test_the_icebreaker_thins_in_three_clocks_a_word():
    limits = catalogue.load("icebreaker").config.limits(27e6)
    with closing(Link(open_sim("icebreaker"), nonce=0)) as link:
        assert thinning_cycles(link, limits, 10_000, 34) == pytest.approx(1002.2)


def test_the_85f_thins_a_word_a_clock():
    config = catalogue.load("ulx3s-85f").config
    with closing(Link(StreamPipe(Design.of(Accelerator(config, clock=1e8))), nonce=0)) as link:
        assert thinning_cycles(link, config.limits(1e8), 100_000, 63, label=2) == pytest.approx(202.6)


def test_within_the_dilators_reach_k_costs_nothing():
    config = CONFIGS["wide, mirrored"]
    with closing(Link(StreamPipe(Design.of(Accelerator(config, clock=1e8))), nonce=0)) as link:
        assert [thinning_cycles(link, config.limits(1e8), 1100, k) for k in (22, 64)] == pytest.approx(
            [35.8, 35.825]
        )
