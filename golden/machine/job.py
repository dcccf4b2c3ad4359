"""Jobs: runs of instructions that need nothing from other jobs, cut into programs that fit a frame."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from thinwire.golden.codes import packed
from thinwire.golden.codes.packed import Counts, Words
from thinwire.golden.errors import TargetError
from thinwire.golden.machine import isa
from thinwire.golden.machine.frames import MAX_PAYLOAD
from thinwire.golden.machine.gaps import from_gaps, to_gaps
from thinwire.golden.machine.isa import INSTRUCTIONS, Opcode, Register
from thinwire.golden.machine.pool import Pool

PIECE_BITS = 1 << 14
"""A vector is read in pieces of this size, and a program reads at most `_PIECES`, so replies stay short."""
_PIECES = 3
_FULL_BYTES, _FULL_PIECES = 2048, 24


class Job:
    """Collects instructions. A job may be run again at any time, so it assumes only what `set_up` sets.

    `records` counts the vectors, counts or hits that its reply must hold.
    """

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.records = 0
        self._programs = [bytearray()]
        self._registers: dict[Register, int] = {}
        self._pieces = self._pieces_here = 0

    @property
    def programs(self) -> list[bytes]:
        return [bytes(program) for program in self._programs if program]

    @property
    def full(self) -> bool:
        """Whether it is time to start another: a lost reply costs a repeat of the whole job."""
        return len(self._programs) * MAX_PAYLOAD > _FULL_BYTES or self._pieces >= _FULL_PIECES

    def emit(self, opcode: Opcode, data: bytes = b"", /, **fields: int) -> None:
        instruction = INSTRUCTIONS[opcode].pack(opcode=opcode, **fields) + data
        if len(self._programs[-1]) + len(instruction) > MAX_PAYLOAD:
            self._next_program()
        self._programs[-1] += instruction

    @classmethod
    def joined(cls, pool: Pool, jobs: Iterable["Job"]) -> "Job":
        """Jobs that depend on each other, as one: if any has to be run again, all are."""
        whole = cls(pool)
        for job in jobs:
            whole._programs += job._programs
            whole.records += job.records
        return whole

    def _next_program(self) -> None:
        self._programs.append(bytearray())
        self._pieces_here = 0

    def set(self, register: Register, value: int) -> None:
        if self._registers.get(register) != value:
            self._registers[register] = value
            self.emit(Opcode.SET, register=register, value=value)

    def send(self, words: Words) -> None:
        """Set a vector's ones in the slot or item that is open, in whichever form is shorter."""
        n = self.pool.n
        places = np.flatnonzero(packed.unpack(words, n))
        opcode = Opcode.BITS if 8 * len(places) > n else Opcode.GAPS
        data = words.tobytes()[: -(-n // 8)] if opcode is Opcode.BITS else to_gaps(places)
        while data:
            room = MAX_PAYLOAD - INSTRUCTIONS[opcode].size - len(self._programs[-1])
            if room > 0:
                self.emit(opcode, data[:room], length=min(room, len(data)))
                data = data[room:]
            else:
                self._next_program()

    def count(self, slot: int) -> None:
        """Ask for the number of a slot's ones. `read_records` finds it in the reply."""
        self.records += 1
        self.emit(Opcode.COUNT, slot=slot)

    def get(self, slot: int) -> None:
        """Ask for a slot's vector. `read_vectors` finds it in the reply."""
        self.records += 1
        for first, lanes in _pieces(self.pool):
            if self._pieces_here == _PIECES:
                self._next_program()
            self.emit(Opcode.GET, slot=slot, first=first, lanes=lanes)
            self._pieces += 1
            self._pieces_here += 1


def _pieces(pool: Pool) -> Sequence[tuple[int, int]]:
    step = PIECE_BITS // pool.limits.lane
    return [(first, min(step, pool.vector_lanes - first)) for first in range(0, pool.vector_lanes, step)]


def malformed() -> TargetError:
    """The error for a reply that came whole, but is not what was asked for."""
    return TargetError("the board's reply does not fit the request; build and flash its bitstream again")


def read_records(layout: isa.Layout, reply: bytes, count: int) -> Counts:
    """The reply to a job that asked only for `count` records of this layout, each as one signed integer."""
    if len(reply) != count * layout.size:
        raise malformed()
    return packed.from_bytes(np.frombuffer(reply, np.uint8).reshape(-1, layout.size), 64).view("<i8")[:, 0]


def read_vectors(pool: Pool, reply: bytes, count: int) -> Words:
    """The vectors in the reply to a job whose only requests were `count` of `get`."""
    lane, pieces = pool.limits.lane, _pieces(pool)
    vectors = np.zeros((count, pool.vector_lanes * lane), np.bool_)
    at = 0
    try:
        for vector in vectors:
            for first, lanes in pieces:
                at = _read_piece(reply, at, vector[first * lane : (first + lanes) * lane])
    except (IndexError, ValueError):
        raise malformed() from None
    if at != len(reply) or vectors[:, pool.n :].any():
        raise malformed()
    return packed.pack(vectors[:, : pool.n])


def _read_piece(reply: bytes, at: int, piece: NDArray[np.bool_]) -> int:
    """Fill `piece` from the answer to a GET that starts `at`, and return where the next one starts."""
    form, start = reply[at], at + 1
    if form == isa.AS_BITS:
        piece[:] = np.unpackbits(np.frombuffer(reply, np.uint8, len(piece) // 8, start), bitorder="little")
        return start + len(piece) // 8
    if form != isa.AS_GAPS:
        raise malformed()
    end = reply.index(isa.END_OF_GAPS, start)
    piece[from_gaps(reply[start:end])] = True
    return end + 1
