"""Golden vectors for each core: words to send, and the words that the golden model says must come back.

A word is a stream's whole payload as a number: `data`, then `last`, then `user`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from random import Random
from typing import Any

import numpy as np

from thinwire.golden.codes import packed
from thinwire.golden.codes.packed import Words
from thinwire.golden.codes.space import Space
from thinwire.golden.errors import ThinningError
from thinwire.golden.machine.compiler import set_up
from thinwire.golden.machine.frames import END, HELLO, VERSION, Frame, Status
from thinwire.golden.machine.isa import COUNT_REPLY, Combine, Opcode
from thinwire.golden.machine.job import Job
from thinwire.golden.machine.pool import Pool
from thinwire.golden.memories.items import Items
from thinwire.golden.thinning.procedures import thin
from thinwire.golden.thinning.requests import MODES, STOPS, ByShifts, request
from thinwire.golden.thinning.schedule import MIN_N
from thinwire.hdl.cores.accelerator import sized
from thinwire.hdl.cores.counts import COUNT_BITS
from thinwire.hdl.cores.parts.schedule import JOB
from thinwire.hdl.search.search import HIT, USER

_PLACES_TRIED = 200


@dataclass
class Traffic:
    """What a core of `width` bits a word is `given`, and what is `expected` of it, from reset on."""

    width: int
    rng: Random
    given: list[int] = field(default_factory=list)
    expected: list[int] = field(default_factory=list)

    def send(self, n: int, *vectors: int, user: int = 0, words: int | None = None) -> list[int]:
        """Send vectors side by side, with noise for padding. Returns what `words` words hold of each."""
        width, words = self.width, words or self.words(n)
        noisy = [vector | self.rng.getrandbits(width) << n for vector in vectors]
        for index, pieces in enumerate(zip(*(_cut(bits, width, words) for bits in noisy), strict=True)):
            fields = [*pieces, (index == words - 1) | (0 if index else user << 1)]
            self.given.append(sum(bits << place * width for place, bits in enumerate(fields)))
        return [vector & (1 << words * width) - 1 for vector in vectors]

    def expect(self, n: int, vector: int, *, fault: bool) -> None:
        self.expected += _cut(vector, self.width, self.words(n))
        self.expected[-1] |= (1 | fault << 1) << self.width

    def words(self, n: int) -> int:
        return -(-n // self.width)

    def length(self, n: int, index: int) -> int:
        """The words of packet `index`. Of every eight packets, one is long and one is short if it can be."""
        words = self.words(n)
        misfits = {3: words + self.rng.randint(1, 3), 5: self.rng.randint(1, max(words - 1, 1))}
        return misfits.get(index % 8, words)

    def vector(self, n: int, density: float) -> int:
        return _number(packed.pack(np.random.default_rng(self.rng.getrandbits(64)).random(n) < density))


def thinner(core: Any, _: Mapping[str, Any], rng: Random, packets: int) -> Traffic:
    traffic, n = Traffic(core.width, rng), core.n
    space = Space(n=n, m=1)
    asked = request(space, mode=core.mode, shifts=core.shifts)

    def packet(vector: int, words: int) -> None:
        (z,) = traffic.send(n, vector, words=words)
        traffic.expect(n, _number(thin(space.schedule, _rows(n, z), None, asked)), fault=words != core.words)

    for index in range(packets):
        # About half of the ones survive at this density.
        density = 1 if index == 6 else rng.uniform(0.3, 1) / max(len(core.shifts), 1.5)
        packet(traffic.vector(n, density), traffic.length(n, index))
    for vector in islice(probes(n, core.shifts, rng), 2 * packets):
        packet(vector, core.words)
    return traffic


def probes(n: int, shifts: Sequence[int], rng: Random) -> Iterator[int]:
    """Vectors in which each shift in turn decides a bit alone, which in a random vector it seldom does.

    So do the distances just beyond both ends of the sorted `shifts`, which must leave their bits alone.
    """
    gap = shifts[1] - shifts[0] if len(shifts) > 1 else 1
    beyond = {shifts[0] - gap, shifts[0] - 1, shifts[-1] + 1, shifts[-1] + gap}
    distances = [*shifts, *sorted(distance for distance in beyond if 0 < distance < n)]
    rng.shuffle(distances)
    pattern = _number(packed.pack(np.isin(np.arange(n), shifts)))
    vector = watched = 0
    while distances:
        for place in rng.choices(range(n), k=_PLACES_TRIED):
            pair = 1 << place | 1 << (place + distances[-1]) % n
            seen = (pattern << place | pattern >> n - place) & (1 << n) - 1
            if not (vector & seen or pair & watched):
                vector, watched = vector | pair, watched | seen
                distances.pop()
                break
        else:
            yield vector
            vector = watched = 0
    yield vector


def counter(core: Any, _: Mapping[str, Any], rng: Random, packets: int) -> Traffic:
    traffic, n = Traffic(core.width, rng), core.n
    for index in range(packets):
        density, words = {1: 1, 2: 0}.get(index, rng.random()), traffic.length(n, index)
        vectors = traffic.send(n, *(traffic.vector(n, density) for _ in range(core.operands)), words=words)
        (count,) = packed.overlap(_rows(n, vectors[0]), _rows(n, vectors[-1]))
        traffic.expected.append(int(count) | (1 | (words != core.words) << 1) << COUNT_BITS)
    return traffic


def engine(core: Any, _: Mapping[str, Any], rng: Random, packets: int) -> Traffic:
    traffic = Traffic(core.width, rng)
    for index in range(packets):
        space = Space(n=rng.choice([core.n, rng.randint(MIN_N, core.n)]), m=1)
        job, z, words, result = next(filter(None, _attempts(traffic, space, index)))
        traffic.send(space.n, z, user=JOB.const(job).as_bits(), words=words)
        traffic.expect(space.n, result, fault=words != traffic.words(space.n))
    return traffic


def _attempts(traffic: Traffic, space: Space, index: int) -> Iterator[Any]:
    """Random jobs for the engine, with None for each that cannot be done."""
    n, rng = space.n, traffic.rng
    while True:
        mode, stop, label = rng.choice(MODES), rng.choice(STOPS), rng.choice([1, 2, rng.randint(3, 65_535)])
        k = min(rng.choice([1, 34, rng.randint(2, 200)]), space.schedule.longest(label)) if index % 2 else 0
        ones = rng.randint(1, max(n // 30, 2))
        z = traffic.vector(n, min(0.7 / k, 0.5) if k else rng.uniform(0.8, 4) * ones / n)
        words = traffic.length(n, index)
        options: dict[str, Any] = {"k": k} if k else {"ones": ones, "stop": stop}
        asked = request(space, mode=mode, label=label, **options)
        job = {"n": n, "ones": ones, "k": k, "label": label}
        job |= {"additive": mode == "additive", "by_count": stop == "count"}
        try:
            rows = thin(space.schedule, _rows(n, z & (1 << words * traffic.width) - 1), None, asked)
            yield job, z, words, _number(rows)
        except ThinningError:
            yield None


def search(_: Any, parameters: Mapping[str, Any], rng: Random, packets: int) -> Traffic:
    traffic, n = Traffic(parameters["width"], rng), parameters["n"]
    stored = [traffic.vector(n, rng.uniform(0.01, 0.3)) for _ in range(parameters["items"])]
    items = Items(n, _rows(n, *stored))
    store(traffic, items)
    for index in range(packets):
        query = rng.choice(stored) & traffic.vector(n, 0.5) | traffic.vector(n, 0.02)
        ask(traffic, items, query, parameters["k"], words=traffic.length(n, index))
    return traffic


def store(traffic: Traffic, items: Items) -> None:
    """Fill a search core with `items`."""
    for position, (row, a, b) in enumerate(zip(items.words, *items.weights, strict=True)):
        user = USER.const({"a": int(a), "b": int(b), "store": 1, "first": position == 0})
        traffic.send(items.n, _number(row), user=user.as_bits())


def ask(traffic: Traffic, items: Items, query: int, k: int, *, words: int | None = None) -> None:
    """Send a search core one query."""
    fault = words not in (None, traffic.words(items.n))
    (positions,), (ranks,) = items.search(_rows(items.n, *traffic.send(items.n, query, words=words)), k)
    for position, rank in zip(positions.tolist(), ranks.tolist(), strict=True):
        hit = HIT.const({"rank": rank, "position": position, "found": 1, "fault": fault})
        traffic.expected.append(hit.as_bits())
    traffic.expected[-1] |= 1 << HIT.size


def accelerator(_: Any, parameters: Mapping[str, Any], rng: Random, packets: int) -> Traffic:
    """A session that loads vectors, thins them and counts the results. It ends before a keep-alive is due."""
    traffic, space = Traffic(8, rng), Space(n=min(parameters["n"], 1000), m=1)
    config = sized(**{name: parameters[name] for name in ("n", "width", "items")})
    pool = Pool(config.limits(0), space.n)
    status = Status(VERSION, config.buffer.bit_length() - 1, session=1)
    exchanges = [(HELLO, b"?", b"?" + bytes(status))]
    programs = [(program, b"") for program in set_up(pool, space.schedule).programs]
    for _ in range(min(packets, 8)):
        job, z = Job(pool), _rows(space.n, traffic.vector(space.n, 0.1))
        run = space.schedule.run(1, rng.randint(1, min(space.schedule.longest(1), 12)))
        job.emit(Opcode.OPEN, slot=0)
        job.send(z[0])
        job.emit(Opcode.DILATE, slot=1, a=0, b=0, offset=run.offset, k=run.length, combine=Combine.AND_NOT)
        job.emit(Opcode.COUNT, slot=1)
        (ones,) = packed.count(thin(space.schedule, z, None, ByShifts("subtractive", (run,))))
        programs.append((b"".join(job.programs), COUNT_REPLY.pack(ones=int(ones))))
    exchanges += [(number, asked, reply + bytes(1)) for number, (asked, reply) in enumerate(programs)]
    for header, asked, reply in exchanges:
        traffic.given += Frame(header, asked).encode()
        traffic.expected += bytes([END] if header == HELLO else []) + Frame(header, reply).encode()
    return traffic


def _cut(bits: int, width: int, words: int) -> list[int]:
    digits = f"{bits:0{words * width}b}"
    return [
        int(digits[end - width : end], 2) for end in range(len(digits), len(digits) - words * width, -width)
    ]


def _rows(n: int, *vectors: int) -> Words:
    size = 8 * packed.size(n)
    data = b"".join(vector.to_bytes(size, "little") for vector in vectors)
    return np.frombuffer(data, packed.WORD).reshape(len(vectors), -1).copy()


def _number(words: Words) -> int:
    return int.from_bytes(words.tobytes(), "little")
