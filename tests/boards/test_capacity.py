import pytest

from thinwire.boards import catalogue
from thinwire.golden.machine.pool import Pool


@pytest.mark.parametrize(
    ("name", "max_n", "items"),
    [
        ("icebreaker", 10_000, 64),
        ("ulx3s-12f", 10_000, 24),
        ("tang-nano-9k", 10_000, 16),
        ("ulx3s-85f", 131_072, 200),
    ],
)
def test_a_board_has_room_to_encode_and_search_at_every_n(name, max_n, items):
    board = catalogue.load(name)
    limits = board.config.limits(board.frequency)
    assert limits.max_n >= max_n
    assert Pool(limits, 10_000).items >= items
    for n in *range(8, limits.max_n, 61), limits.max_n:
        pool = Pool(limits, n)
        assert pool.items > 0
        assert pool.slots >= 8
        query = (2 * limits.workers + pool.query_slot) * pool.vector_words
        end = pool.group_address(pool.items // limits.lane)
        assert query + pool.vector_words <= pool.group_address(0) or end <= query
        assert end <= limits.words
