from itertools import product

import numpy as np
import pytest

import thinwire as tw
from thinwire.driver.batches import failures


def test_every_failure_is_found_and_every_other_item_is_done_once():
    for bad in product([False, True], repeat=8):
        done = []

        def evaluate(some, bad=bad, done=done):
            for first in range(0, len(some), 3):
                block = some[first : first + 3]
                if any(bad[position] for position in block):
                    raise tw.InputError("bad")
                done.extend(block)
                yield len(block)

        assert [position for position, _ in failures(evaluate, 8)] == np.flatnonzero(bad).tolist()
        assert done == np.flatnonzero(np.logical_not(bad)).tolist()


@pytest.mark.parametrize("items", [b"f(a)", b"", bytearray(b"a"), memoryview(b"a"), np.array(3), 3, None])
def test_what_is_no_list_is_refused(connect, items):
    device = connect("golden")
    index = device.index(["a"])
    for call in device.encode, device.index, device.atoms, device.conjoin, index.search, index.unknown:
        with pytest.raises(tw.InputError):
            call(items)


def test_a_set_is_taken_only_where_order_does_not_count(connect):
    device = connect("golden")
    with pytest.raises(tw.InputError, match="no order"):
        device.atoms({"a", "b"})
    assert device.atoms(dict.fromkeys("ba").keys()) == device.atoms(["b", "a"])
    assert device.decode(device.encode("f(a)"), {"f", "a"}).exact
    assert len(device.chunks(symbols={"a", "b"})) == 2
