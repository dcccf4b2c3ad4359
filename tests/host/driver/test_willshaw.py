import numpy as np
import pytest

import thinwire as tw
from thinwire.boards.known.ulx3s_85f import BOARD
from thinwire.golden.machine.pool import Pool


def equation_2_4(patterns):
    x = np.asarray(patterns).astype(int)
    return (x.T @ x > 0).astype(int)


def every_other_one(patterns):
    x = np.asarray(patterns)
    return x & (x.cumsum(axis=-1) % 2 == 1)


@pytest.mark.parametrize("seed", range(3))
def test_inputs_and_thresholds_follow_equation_2_4(connect, target, seed):
    rng, device = np.random.default_rng(seed), connect(target, n=150, m=8)
    patterns, cues = rng.random((20, 150)) < 0.06, rng.random((2, 2, 150)) < 0.05
    memory = device.willshaw(patterns[:5])
    memory.recall(cues)
    memory.store(patterns[5:])
    inputs = cues @ equation_2_4(patterns)
    assert len(memory) == 20 and np.array_equal(memory.inputs(cues), inputs)
    for threshold in 1, 3, 200:
        assert np.array_equal(memory.recall(cues, threshold=threshold), inputs >= threshold)


def check_recall(device, stored, cued):
    patterns = device.atoms([f"p{number}" for number in range(stored)])
    memory, half = device.willshaw(patterns), every_other_one(patterns[:cued])
    noisy = half | every_other_one(device.atoms("noise"))
    assert memory.recall([half, noisy]) == device.vectors([patterns[:cued]] * 2)


def test_recall_from_partial_and_noisy_cues(connect, target):
    check_recall(connect(target, n=1024, m=32), 100, 3)


def test_recall_at_the_papers_size(connect):
    check_recall(connect("golden", n=100_000, m=1000), 300, 1)


def test_recall_in_pages(connect):
    device = connect("sim", n=6000, m=24)
    patterns = device.atoms([f"p{number}" for number in range(330)])
    assert np.asarray(patterns).any(axis=0).sum() > device.info["items"]
    assert device.willshaw(patterns).recall(every_other_one(patterns[:2])) == patterns[:2]


def test_the_85f_holds_all_the_rows_of_1024_units():
    assert Pool(BOARD.config.limits(BOARD.clock), 1024).items >= 1024


def test_nothing_comes_of_nothing(connect, target):
    device = connect(target, n=100, m=5)
    a = device.atoms("a")
    assert device.willshaw().recall(a).ones == 0 and not device.willshaw().inputs(a).any()
    assert device.willshaw(a).recall([a & ~a, ~a]).ones.tolist() == [0, 0]
    assert device.willshaw(a).recall([]).shape == (0, 100)
    with pytest.raises(tw.InputError, match="threshold"):
        device.willshaw(a).recall(a, threshold=0)
