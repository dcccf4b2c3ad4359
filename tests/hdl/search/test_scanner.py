import random

import pytest

from tests.hdl.search.drive import exchange
from thinwire.hdl.search.scanner import Scanner


@pytest.mark.parametrize("width", [2, 8, 16, 64])
@pytest.mark.parametrize("stall", [0, 0.4])
def test_lists_the_ones_of_each_vector(width, stall):
    rng = random.Random(width)
    beats, expected, clocks = [], [], 0
    for _ in range(25):
        density = rng.choice([0, 0.03, 0.2, 1])
        bits = [rng.random() < density for _ in range(width * rng.randint(1, 4))]
        expected += [place for place, bit in enumerate(bits) if bit] + [None]
        for start in range(0, len(bits), width):
            word = sum(bit << place for place, bit in enumerate(bits[start : start + width]))
            beats.append({"data": word, "last": start + width == len(bits)})
            clocks += max(1, word.bit_count())
        clocks += 1

    seen = exchange(Scanner(width=width, bits=8), beats, len(expected), pause=stall, stall=stall)
    assert [None if beat.last else beat.index for _, beat in seen] == expected
    if not stall:
        assert seen[-1][0] == clocks + 1
