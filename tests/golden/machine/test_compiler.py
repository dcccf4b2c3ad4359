import numpy as np
import pytest

import thinwire as tw
from thinwire.golden.encodings.schemes import SCHEMES, plans
from thinwire.golden.machine import isa
from thinwire.golden.machine.compiler import compile_plan
from thinwire.golden.machine.frames import MAX_PAYLOAD
from thinwire.golden.machine.gaps import from_gaps, to_gaps
from thinwire.golden.machine.pool import Pool


def pool(slots, n=10_000):
    return Pool(isa.Limits(n, 16, 16, 1, (slots + isa.HIDDEN_SLOTS) * (n // 16), 16, 1), n)


def compiled(text, slots, scheme="nested"):
    ((plan, results),) = plans(tw.Space(), [tw.parse(text)], SCHEMES[scheme])
    return [program for job in compile_plan(pool(slots), plan, results) for program in job.programs]


def full_tree(depth, name="x"):
    return f"f({full_tree(depth - 1, name + '0')}, {full_tree(depth - 1, name + '1')})" if depth else name


def test_gaps_round_trip():
    rng = np.random.default_rng(0)
    for density in 0, 0.0005, 0.01, 0.5, 1:
        places = np.flatnonzero(rng.random(20_000) < density)
        data = to_gaps(places)
        assert isa.END_OF_GAPS not in data
        assert np.array_equal(from_gaps(data), places)
    assert to_gaps(np.array([0, 254, 509])) == bytes([0, 253, 254, 0])


def test_a_tree_takes_about_log2_of_its_nodes_in_slots():
    assert max(map(len, compiled(full_tree(7), slots=8))) <= MAX_PAYLOAD
    with pytest.raises(tw.TargetError, match="more than the 7 slots"):
        compiled(full_tree(7), slots=7)


def test_depth_alone_takes_few_slots_and_no_deep_stack():
    assert compiled("f(a, " * 399 + "b" + ")" * 399, slots=2)


def test_a_digest_of_any_size_takes_three_slots():
    assert compiled(full_tree(7), slots=3, scheme="digest")


def test_a_shared_node_is_computed_once():
    ladder = "a"
    for level in range(1, 60):
        ladder = f"f(#{level}={ladder}, #{level}#)"
    assert sum(map(len, compiled(ladder, slots=16))) < 60 * 30


@pytest.mark.parametrize(("words", "overlay", "items"), [(100, False, 80), (40, True, 32), (18, True, 16)])
def test_the_pool_keeps_items_clear_of_the_slots_where_it_can(words, overlay, items):
    found = Pool(isa.Limits(16, 16, 16, 1, words, 96, 1), 16)
    assert (found.items_overlay_slots, found.items) == (overlay, items)
    assert found.group_address(found.items // 16) <= words


def test_roles_that_recur_keep_their_slots():
    roles = [f"r{i}" for i in range(4)]
    forms = [tw.parse(f"v{i}({roles[i % 4]}=g{i}(a{i}, b{i}, c{i}))") for i in range(12)]
    ((plan, results),) = plans(space := tw.Space(), forms, SCHEMES["nested"])
    (job,) = compile_plan(pool(8), plan, results)
    code = b"".join(job.programs)
    assert [code.count(space.key(role.encode()).to_bytes(8, "little")) for role in roles] == [1] * 4
