import random

import pytest

import thinwire as tw

SHAPES = {
    "distinct": lambda rng, node: (rng.randrange(node), node, f"x{node}"),
    "repeating": lambda rng, node: (rng.randrange(node), rng.randint(1, 3), f"x{rng.randrange(9)}"),
    "record": lambda rng, node: (0, f"key{node}", f"x{node}"),
    "set": lambda rng, node: (0, None, f"x{node}"),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("n, m", [(10_000, 100), (4099, 20), (4099, 200)])
def test_no_digest_is_75_percent_dense(connect, shape, n, m):
    device, rng = connect("golden", n=n, m=m), random.Random(0)
    densities = []
    for size in (int(n / 5 * 0.6**step) for step in range(9)):
        parents, roles, heads = zip(*(SHAPES[shape](rng, node) for node in range(1, size + 1)), strict=True)
        tree = tw.Structure([None, *heads], zip(parents, roles, range(1, size + 1), strict=True))
        densities.append(device.encode([tree]).ones[0] / n)
    assert 0.45 < max(densities) < 0.75


def test_a_part_finds_a_structure_that_was_made_lighter(connect):
    records = [{f"key{i}": f"x{i}.{row}" for i in range(500)} for row in range(4)]
    found = connect("golden").index(records).search([dict([*one.items()][:20]) for one in records], k=1)
    assert [hits[0].position for hits in found] == [0, 1, 2, 3]
