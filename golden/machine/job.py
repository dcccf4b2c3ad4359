"""Jobs: runs of instructions that need nothing from other jobs, cut into programs that fit a frame."""

from collections.abc import Sequence

import numpy as np

from thinwire.golden.codes import packed
from thinwire.golden.codes.packed import Words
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
    """Collects instructions. A job may be run again at any time, so it assumes only what `set_up` sets."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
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

    def get(self, slot: int) -> None:
        """Ask for a slot's vector. `read_vectors` finds it in the reply."""
        for first, lanes in _pieces(self.pool):
            if self._pieces_here == _PIECES:
                self._next_program()
            self.emit(Opcode.GET, slot=slot, first=first, lanes=lanes)
            self._pieces += 1
            self._pieces_here += 1


def _pieces(pool: Pool) -> Sequence[tuple[int, int]]:
    step = PIECE_BITS // pool.limits.lane
    return [(first, min(step, pool.vector_lanes - first)) for first in range(0, pool.vector_lanes, step)]


def read_vectors(pool: Pool, reply: bytes) -> Words:
    """The vectors in the reply to a job whose only requests were `get`."""
    lane, pieces = pool.limits.lane, _pieces(pool)
    vectors = []
    at = 0
    while at < len(reply):
        vectors.append(np.zeros(pool.vector_lanes * lane, np.bool_))
        for first, lanes in pieces:
            piece = vectors[-1][first * lane : (first + lanes) * lane]
            if reply[at] == isa.AS_BITS:
                end = at + len(piece) // 8
                piece[:] = np.unpackbits(np.frombuffer(reply[at + 1 : end + 1], np.uint8), bitorder="little")
            else:
                end = reply.index(isa.END_OF_GAPS, at)
                piece[from_gaps(reply[at + 1 : end])] = True
            at = end + 1
    return packed.pack(np.array(vectors)[:, : pool.n]) if vectors else packed.zeros(0, pool.n)
