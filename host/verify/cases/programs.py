"""Cases that are written as instructions, since the driver never sends their like."""

from collections.abc import Iterator

import numpy as np

from thinwire.golden.codes import packed
from thinwire.golden.machine import isa
from thinwire.golden.machine.compiler import set_up
from thinwire.golden.machine.gaps import to_gaps
from thinwire.golden.machine.isa import COUNT_REPLY, INSTRUCTIONS, Opcode, Register, Status
from thinwire.golden.machine.job import PIECE_BITS
from thinwire.golden.thinning.schedule import MIN_N
from thinwire.verify.cases.ground import Case, Ground, Programs

_OK, _INVALID = bytes([Status.OK]), bytes([Status.INVALID])


def _op(opcode: Opcode, data: bytes = b"", **fields: int) -> bytes:
    return (
        INSTRUCTIONS[opcode].pack(opcode=opcode, **fields, **({"length": len(data)} if data else {})) + data
    )


def _case(g: Ground, what: str, *steps: tuple[bytes, bytes]) -> Programs:
    """Programs with their replies, after those that load the space."""
    loading = [(program, _OK) for program in set_up(g.pool, g.space.schedule).programs]
    programs, replies = zip(*loading, *steps, strict=True)
    return Programs(what, programs, replies)


def slots(g: Ground) -> Iterator[Case]:
    """Every slot keeps its own vector and count, and each reply has the form that its density calls for."""
    n, lane = g.n, g.pool.limits.lane
    lanes = min(g.pool.vector_lanes, PIECE_BITS // lane // 8)
    sizes = [n // 8, n // 8 + 1] if n <= 2048 else []
    chosen = g.some(range(g.pool.slots), 8)
    vectors = [g.vector(ones) for ones in [*sizes, *(g.spread(20) for _ in chosen)]]
    loads, reads = [], []
    for slot, vector in zip(chosen, vectors, strict=False):
        data = to_gaps(np.flatnonzero(vector))
        pieces = [_op(Opcode.GAPS, data[at : at + 400]) for at in range(0, len(data), 400)]
        loads += [(_op(Opcode.OPEN, slot=slot), _OK), *((piece, _OK) for piece in pieces)]
        first = g.between(0, lanes - 1) if g.between(0, 1) else 0
        part = np.pad(vector, (0, lane))[first * lane : lanes * lane]
        as_bits = bytes([isa.AS_BITS]) + packed.pack(part).tobytes()[: len(part) // 8]
        as_gaps = bytes([isa.AS_GAPS]) + to_gaps(np.flatnonzero(part)) + bytes([isa.END_OF_GAPS])
        ones = int(vector.sum())
        program = _op(Opcode.GET, slot=slot, first=first, lanes=lanes - first) + _op(Opcode.COUNT, slot=slot)
        reads.append((program, (as_bits if 8 * ones > n else as_gaps) + COUNT_REPLY.pack(ones=ones) + _OK))
    yield _case(g, f"load {len(chosen)} slots, and then read them", *loads, *reads)


def _above(most: int, bits: int) -> list[int]:
    """Values past `most`: the next one, and one for each higher bit of a field of so many bits."""
    values = {most + 1, *((1 << bit) + low for bit in range(bits) for low in (0, MIN_N))}
    return sorted(value for value in values if most < value < 1 << bits)


def validity(g: Ground) -> Iterator[Case]:
    """An invalid instruction ends its program with a status, and the next program runs as if nothing had."""
    n, limits, opened = g.n, g.pool.limits, _op(Opcode.OPEN)
    lanes = -(-limits.max_n // limits.lane)
    invalid = {
        "no such opcode": [b"\0"],
        "an instruction cut short": [_op(Opcode.ATOM)[:size] for size in (1, 2, 8)],
        "data cut short": [opened + _op(opcode, b"\0\0\0")[:-1] for opcode in (Opcode.GAPS, Opcode.BITS)],
        "no such register": [_op(Opcode.SET, register=number) for number in range(len(Register), 16)],
        "n out of range": [_op(Opcode.SET, value=v) for v in (0, MIN_N - 1, *_above(limits.max_n, 24))],
        "nothing open": [_op(Opcode.OR) + _op(opcode, b"\1") for opcode in (Opcode.GAPS, Opcode.BITS)],
        "a shift of n or more": [
            _op(opcode, offset=offset)
            for opcode in (Opcode.SHIFT, Opcode.DILATE)
            for offset in _above(n - 1, 20)
        ],
        "lanes out of range": [
            *(_op(Opcode.GET, lanes=count) for count in (0, *_above(lanes, 16))),
            *(_op(Opcode.SEARCH, lanes=count, items=1, k=1) for count in (0, lanes + 1)),
        ],
        "no such position": [_op(Opcode.ITEM, position=place) for place in _above(limits.items - 1, 12)],
        "too many items": [_op(Opcode.SEARCH, lanes=1, items=v, k=1) for v in _above(limits.items, 16)],
        "hits out of range": [
            _op(Opcode.SEARCH, lanes=1, items=items, k=k)
            for items in (1, limits.items - 1)
            for k in (0, *_above(items, 16))
        ],
    }
    # A register keeps as many bits as the largest n has.
    if (n + 1).bit_length() <= limits.max_n.bit_length():
        too_many = _op(Opcode.SET, register=Register.ATOM_ONES, value=n + 1)
        invalid["more ones than bits"] = [too_many + _op(Opcode.ATOM)]
    if n <= 2048:
        # The largest of these places overflows any counter that is just wide enough for n.
        far = [n, *(1 << bit for bit in range(n.bit_length(), 17))]
        invalid["a one past n"] = [opened + _op(Opcode.GAPS, to_gaps(np.array([place]))) for place in far]
        invalid["a bit past n"] = [opened + _op(Opcode.BITS, (1 << n).to_bytes(n // 8 + 1, "little"))]
    afterwards = opened + _op(Opcode.GAPS, b"\1\2") + _op(Opcode.COUNT), COUNT_REPLY.pack(ones=2) + _OK
    for what, programs in g.some(invalid.items(), 2):
        rest = b"" if "cut short" in what else _op(Opcode.COUNT)
        yield _case(g, what, *((program + rest, _INVALID) for program in g.some(programs, 8)), afterwards)
