"""The accelerator's instruction set, as docs/instructions.md describes it.

The driver packs instructions by these layouts, and the gateware derives its decoder from them.
"""

from enum import IntEnum
from typing import NamedTuple

from thinwire.golden.memories.scoring import WEIGHT_BITS

SLOTS = 16
"""The vectors that instructions can name."""
HIDDEN_SLOTS = 2
"""The room for vectors that each worker of the engine keeps for itself, ahead of the slots."""


class Layout:
    """Named fields of so many bits, packed from the lowest bit of the first byte up."""

    def __init__(self, **widths: int) -> None:
        self.widths = widths
        self.offsets: dict[str, int] = {}
        bits = 0
        for name, width in widths.items():
            self.offsets[name] = bits
            bits += width
        self.size = -(-bits // 8)

    def pack(self, **values: int) -> bytes:
        number = 0
        for name, value in values.items():
            if value >> self.widths[name]:
                raise OverflowError(f"{name}={value} does not fit {self.widths[name]} bits")
            number |= value << self.offsets[name]
        return number.to_bytes(self.size, "little")

    def unpack(self, data: bytes) -> dict[str, int]:
        number = int.from_bytes(data, "little")
        return {name: number >> self.offsets[name] & (1 << width) - 1 for name, width in self.widths.items()}


class Opcode(IntEnum):
    INFO = 1
    SET = 2
    OPEN = 3
    GAPS = 4
    BITS = 5
    ATOM = 6
    OR = 7
    SHIFT = 8
    DILATE = 9
    THIN = 10
    COUNT = 11
    GET = 12
    WIPE = 13
    ITEM = 14
    SEARCH = 15


class Combine(IntEnum):
    """How a pass joins vector `a` with the shifted and dilated vector `b`."""

    OR = 0
    AND = 1
    AND_NOT = 2
    COPY = 3


class Register(IntEnum):
    N = 0
    MARGIN = 1
    SPAN_MASK = 2
    STEP = 3
    ROOM = 4
    ATOM_ONES = 5
    TARGET = 6
    MOST = 7
    LEAST = 8
    GROUP = 9


class Status(IntEnum):
    """The last byte of every reply."""

    OK = 0
    INVALID = 1
    CANNOT_THIN = 2


def _instruction(**widths: int) -> Layout:
    return Layout(opcode=4, **widths)


# OR and SHIFT are DILATE cut short: the fields that they leave out count as zero.
_OR = {"slot": 4, "a": 4, "b": 4}
_SHIFT = {**_OR, "offset": 20, "wide": 1, "combine": 2}

INSTRUCTIONS = {
    Opcode.INFO: _instruction(),
    Opcode.SET: _instruction(register=4, value=24),
    Opcode.OPEN: _instruction(slot=4),
    Opcode.GAPS: _instruction(length=12),
    Opcode.BITS: _instruction(length=12),
    Opcode.ATOM: _instruction(slot=4, key=64),
    Opcode.OR: _instruction(**_OR),
    Opcode.SHIFT: _instruction(**_SHIFT),
    Opcode.DILATE: _instruction(**_SHIFT, k=17),
    Opcode.THIN: _instruction(**_OR, offset=20, wide=1, additive=1, by_count=1),
    Opcode.COUNT: _instruction(slot=4),
    Opcode.GET: _instruction(slot=4, lanes=16, first=16),
    Opcode.WIPE: _instruction(address=20),
    Opcode.ITEM: _instruction(position=12, a=WEIGHT_BITS, b=WEIGHT_BITS),
    Opcode.SEARCH: _instruction(slot=4, lanes=16, items=16, k=16),
}

MAX_N = 1 << 17
MAX_ITEMS = 1 << INSTRUCTIONS[Opcode.ITEM].widths["position"]


class Limits(NamedTuple):
    """What a build of the accelerator says of itself."""

    max_n: int
    width: int
    """The bits of a memory word. A vector takes a whole number of words."""
    lane: int
    """The bits that the chip reads or scans at a time, and the items in a group."""
    copies: int
    """The banks of memory. Each holds a copy of the slots, and its share of the items."""
    words: int
    """The words in each bank."""
    items: int
    clock: int
    """In hertz."""
    workers: int = 1


NAME_BYTES = 16
INFO_REPLY = Layout(
    max_n=24,
    width=16,
    lane=8,
    copies=8,
    words=24,
    items=16,
    clock=32,
    workers=8,
    name=8 * NAME_BYTES,
    cycles=40,
)
COUNT_REPLY = Layout(ones=24)
HIT_REPLY = Layout(position=16, rank=48)

# A vector travels as its bits, or as gaps: a byte below SKIP is so many zeros and then a one.
SKIP = 254
"""A byte that stands for this many zeros alone."""
END_OF_GAPS = 255
AS_GAPS, AS_BITS = 0, 1
"""The first byte of the reply to GET. The chip sends bits where more than one in eight is set."""
