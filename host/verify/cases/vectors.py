"""Cases that move, draw, shift, count and encode vectors."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from thinwire.driver.device import Device
from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.encodings.schemes import SCHEMES
from thinwire.golden.machine.isa import SKIP
from thinwire.golden.machine.job import PIECE_BITS
from thinwire.verify.cases.ground import Call, Case, Ground, call

DEPTH, WIDTH = 40, 100
_SLOTS_FOR_TREES, _BITS_FOR_TREES = 6, 256


def transfer(g: Ground) -> Iterator[Case]:
    """Vectors that go to the chip and come back, in both of their forms."""
    n = g.n
    yield call("shift", g.at([0, n - 1, PIECE_BITS - 1, PIECE_BITS]), 0)
    yield call("shift", g.at(np.cumsum([SKIP, SKIP + 1, SKIP + 2]) - 1), 0)
    yield call("shift", np.stack([g.at([]), ~g.at([])]), 0)
    gaps = [2 * SKIP - 1, 2 * SKIP, 2 * SKIP + 1, *(1 << bit for bit in range(n.bit_length() - 1))]
    for vector in g.some([g.vector(n // 8), g.vector(n // 8 + 1), *(g.at([gap]) for gap in gaps)], 4):
        yield call("shift", vector, 0)


def atoms(g: Ground) -> Iterator[Case]:
    yield call("atoms", [f"symbol {number}" for number in g.some(range(16), 4)])
    for ones in g.some([0, 1, g.spread(g.n // 2), g.n // 2, *([g.n] if g.n < 100 else [])], 3):
        yield Call(f"an atom of {ones} ones", partial(_atom, ones=ones))


def _atom(device: Device, ones: int) -> Vectors:
    return device.evaluate([b"atom"], lambda plan, name: plan.atom(name, b"symbol", ones))


def overlap(g: Ground) -> Iterator[Case]:
    full = ~g.at([])
    yield call("overlap", full, full)
    pairs = [(full, ~full), *((g.vector(g.spread(g.n)), g.busy()) for _ in range(8))]
    for x, y in g.some(pairs, 3):
        yield call("overlap", x, y)


def shift(g: Ground) -> Iterator[Case]:
    """Offsets at the edges of words, and around the seam that a part-filled last word makes."""
    n, width = g.n, g.pool.limits.width
    edges = [0, width, n % width, n // width * width, n - width, g.between(0, n)]
    offsets = {(edge + step) % n for edge in edges for step in (-1, 0, 1)}
    for by in g.some(sorted(offsets | {1 << bit for bit in range(n.bit_length() - 1)}), 12):
        yield call("shift", g.busy(), by)
    yield call("shift", g.vector(g.space.m), g.between(n // 2, n - 1))


def structures(g: Ground) -> Iterator[Case]:
    if g.pool.slots < _SLOTS_FOR_TREES or g.n < _BITS_FOR_TREES:
        return
    texts = ["bite(agent=Spot, object=Jane)", "f(a, a, {b, c})", *(_tree(g, 3) for _ in range(6))]
    for text, scheme in g.some(((text, scheme) for text in texts for scheme in SCHEMES), 2):
        yield call("encode", text, scheme)
    if g.n == min(g.pool.limits.max_n, 10_000) and not g.quick:
        for scheme in SCHEMES:
            yield call("encode", "f(a, " * DEPTH + "b" + ")" * DEPTH, scheme)
            yield call("encode", f"f({', '.join(f'a{number}' for number in range(WIDTH))})", scheme)


def _tree(g: Ground, depth: int) -> str:
    head = f"s{g.between(0, 9)}"
    if not depth:
        return head
    children = [_tree(g, g.between(0, depth - 1)) for _ in range(g.between(1, 3))]
    roles = [f"r{place}={child}" for place, child in enumerate(children)]
    forms = f"({', '.join(children)})", f"({', '.join(roles)})", f"{{{', '.join(children)}}}"
    return head + forms[g.between(0, 2)]
