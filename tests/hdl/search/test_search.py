# amaranth: UnusedElaboratable=no
import itertools
import random

import pytest
from amaranth import ResetInserter, Signal

from tests.hdl.search.drive import exchange, send, simulate
from tests.hdl.search.rule import random_items, random_vector, ranking
from thinwire.golden.errors import InputError
from thinwire.hdl.search.search import Search

SMALL = {"n": 45, "items": 7, "k": 3, "width": 12, "lane": 4, "columns": 3}


class Script:
    """Packets for a core, and the hits that its docstring promises for them."""

    def __init__(self, shape, seed=0):
        self.shape, self.rng = shape, random.Random(seed)
        self.words = -(-shape["n"] // shape["width"])
        self.beats, self.expected, self.items, self.spoiled = [], [], [], False

    def packet(self, vector, user, words):
        """Sends noise as padding, as surplus words and as later words' `user`. Returns what counts."""
        n, width = self.shape["n"], self.shape["width"]
        noisy = vector | self.rng.getrandbits(width * words) << n
        for j in range(words):
            other = {"a": 1, "b": 2, "store": self.rng.getrandbits(1), "first": 1}
            word = noisy >> j * width & 2**width - 1
            self.beats.append({"data": word, "last": j == words - 1, "user": other if j else user})
        return vector & 2 ** (width * words) - 1

    def store(self, vector, a, b, *, first=False, words=None):
        vector = self.packet(vector, {"a": a, "b": b, "store": 1, "first": first}, words or self.words)
        if first:
            self.items, self.spoiled = [], False
        self.spoiled |= words not in (None, self.words) or len(self.items) == self.shape["items"]
        self.items = [*self.items, (vector, a, b)][: self.shape["items"]]

    def query(self, vector, *, words=None):
        vector = self.packet(vector, {"store": 0}, words or self.words)
        k, fault = self.shape["k"], self.spoiled or words not in (None, self.words)
        hits = [(*hit, 1) for hit in ranking(vector, self.items)] + [(0, 0, 0)] * k
        self.expected += [(*hit, fault, j == k - 1) for j, hit in enumerate(hits[:k])]

    def fill(self):
        for item in random_items(self.rng, self.shape["n"], self.shape["items"]):
            self.store(*item)

    def check(self, **options):
        """Returns the clock of each query's last hit."""
        seen = exchange(Search(**self.shape), self.beats, len(self.expected), **options)
        assert [fields(beat) for _, beat in seen] == self.expected
        return [clock for clock, beat in seen if beat.last]


def fields(beat):
    return beat.data.position, beat.data.rank, beat.data.found, beat.data.fault, beat.last


@pytest.mark.parametrize(
    "shape",
    [
        SMALL,
        {"n": 1, "items": 1, "k": 1, "width": 2, "lane": 2, "columns": 1},
        {"n": 31, "items": 8, "k": 8, "width": 40, "lane": 2, "columns": 36},
        {"n": 160, "items": 4, "k": 2, "width": 4, "lane": 2, "columns": 1},
    ],
)
@pytest.mark.parametrize(("pause", "stall"), [(0, 0), (0.3, 0.8)])
def test_any_mix_of_items_queries_and_misplaced_lasts(shape, pause, stall):
    script = Script(shape, seed=shape["n"] + bool(stall))
    rng, n = script.rng, shape["n"]
    script.query(random_vector(rng, n))
    for item in random_items(rng, n, 18):
        words = rng.randint(1, script.words + 2) if rng.random() < 0.15 else None
        script.store(*item, first=rng.random() < 0.1, words=words)
        for _ in range(rng.choice([0, 1, 1, 2])):
            script.query(random_vector(rng, n), words=rng.choice([None, None, 1, script.words + 1]))
    for _ in range(12):
        script.query(random_vector(rng, n))
    script.check(pause=pause, stall=stall)


def test_every_position_can_win():
    """Early shelves' positions need fewer bits than the later ones'."""
    script = Script({"n": 20, "items": 19, "k": 2, "width": 20, "lane": 4, "columns": 3})
    for position in range(19):
        script.store(1 << position, 7, 1)
    for position in range(19):
        script.query(1 << position)
    assert [hit[:2] for hit in script.expected[::2]] == [(position, 6) for position in range(19)]
    script.check()


def test_an_item_without_room_is_a_fault_until_the_next_first():
    script = Script(SMALL)
    script.fill()
    for first in (False, True):
        script.query(0xF0F0F)
        script.store(0xF0F0F, 9, 1, first=first)
    script.query(0xF0F0F)
    assert [hit[3] for hit in script.expected[::3]] == [False, True, False]
    script.check()


@pytest.mark.parametrize(
    ("changes", "query", "clocks"),
    [
        ({}, 0, 8),  # the scorers keep 3 + 3 + 1 hits
        ({"items": 20, "columns": 10}, 0, 11),
        ({}, 2**45 - 1, 18),  # 16 ones in a lane
        ({}, 0xF00F, 12),  # 8 ones and 2 empty words in a lane
    ],
)
def test_clocks_per_query(changes, query, clocks):
    script = Script(SMALL | changes)
    script.fill()
    for _ in range(10):
        script.query(query)
    assert {after - before for before, after in itertools.pairwise(script.check())} == {clocks}


def test_clocks_per_item():
    ends = []
    for count in (1, 2):
        script = Script(SMALL)
        for _ in range(count):
            script.store(1, 1, 0)
        script.query(1)
        ends += script.check()
    assert ends[1] - ends[0] == 4 * 4 + 3


def test_a_reset_of_one_clock_leaves_nothing_behind():
    before, after = Script(SMALL), Script(SMALL, seed=1)
    before.fill()
    for _ in range(3):
        before.query(2**45 - 1)
    after.query(2**45 - 1)
    after.store(0xFF, 5, 1)
    after.query(0xF0F)
    dut, reset = Search(**SMALL), Signal()

    async def bench(ctx):
        for wait in range(1, 50, 6):
            for beat in before.beats:
                await send(ctx, dut.i, beat)
            await ctx.tick().repeat(wait)
            ctx.set(reset, 1)
            await ctx.tick()
            ctx.set(reset, 0)
            ctx.set(dut.o.ready, 1)
            seen, beats = [], list(after.beats)
            for _ in range(150):
                ctx.set(dut.i.valid, bool(beats))
                ctx.set(dut.i.payload, beats[0] if beats else {})
                _, _, taken, given, hit = await ctx.tick().sample(dut.i.ready, dut.o.valid, dut.o.payload)
                beats = beats[taken:]
                seen += [fields(hit)] * given
            assert seen == after.expected

    simulate(ResetInserter(reset)(dut), bench)


@pytest.mark.parametrize(
    ("name", "value"),
    [("n", 0), ("n", 10**9), ("items", 0), ("k", 0), ("k", 8), ("width", 10), ("lane", 3), ("columns", 0)],
)
def test_refuses_a_senseless_parameter_by_name(name, value):
    with pytest.raises(InputError, match=f"^{name} "):
        Search(**SMALL | {name: value})
