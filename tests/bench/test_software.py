import random

import numpy as np

import thinwire as tw
from bench import interfaces
from bench.harness import peers
from tests.reference import random_tree


def test_the_plain_encoder_does_the_same_work():
    dev, rng = tw.connect("golden"), random.Random(0)
    trees = [tw.parse(random_tree(rng, 3)) for _ in range(20)]
    peer = peers.RolledEncoder(dev, trees)
    assert dev.encode(trees, "nested") == np.array([peer.nested(tree) for tree in trees])
    assert tw.similarity(dev.encode(trees), [peer.digest(tree) for tree in trees]).mean() > 0.5


def test_every_call_is_timed_in_both_interfaces():
    rows = interfaces.timed("golden", 2000, 3)
    assert [row["job"] for row in rows] == [job for jobs in interfaces.JOBS.values() for job in jobs]
    assert all(row["bytes"] > 1 << 20 for row in rows)
