"""The frames that carry programs to the chip and replies back, as docs/protocol.md describes them.

On the wire a frame is a header byte, a payload and the CRC-32 of both, escaped, and then `END`.
"""

import zlib
from typing import NamedTuple

VERSION = 1
"""The protocol's version, which covers the instruction set too."""

MAX_PAYLOAD = 500
"""The longest program."""

MAX_REPLY = 1 << 16
"""The longest reply."""

# These three values are reserved on the wire. Replies seldom hold them.
END = 0xD5
ESCAPE = 0xD6
BUSY = 0xD7
ESCAPE_MASK = 0x20

BUSY_CLOCKS = 1 << 16
"""A chip that is working or listening sends a byte this often, `BUSY` if it has no other."""

# A header is a sequence number, or has the `CONTROL` bit set.
SEQUENCE_BITS = 7
CONTROL = SEQUENCES = 1 << SEQUENCE_BITS
HELLO = CONTROL
POLL = CONTROL | 1

CRC_BYTES = 4
CRC_RESIDUE = zlib.crc32(bytes(CRC_BYTES))
"""The CRC of any message that is followed by its own CRC."""

_END, _BUSY = bytes([END]), bytes([BUSY])
_ESCAPES = [(bytes([byte]), bytes([ESCAPE, byte ^ ESCAPE_MASK])) for byte in (ESCAPE, END, BUSY)]
_LONGEST_FRAME = 2 * (1 + MAX_REPLY + CRC_BYTES)


class Frame(NamedTuple):
    """A frame's content."""

    header: int
    payload: bytes

    def encode(self) -> bytes:
        """The frame as it travels."""
        data = bytes([self.header]) + self.payload
        data += zlib.crc32(data).to_bytes(CRC_BYTES, "little")
        for plain, escaped in _ESCAPES:
            data = data.replace(plain, escaped)
        return data + _END


class Status(NamedTuple):
    """What follows the nonce in the chip's answer to a control frame, or alone refuses a program.

    Every version keeps the first two fields.
    """

    version: int
    buffer_bits: int
    session: int


def stored_size(payload: bytes) -> int:
    """The bytes of the chip's receive buffer that a frame takes."""
    return 1 + len(payload)


class Decoder:
    """Finds the frames in a stream of bytes that arrives in pieces."""

    def __init__(self) -> None:
        self._partial = bytearray()

    def feed(self, data: bytes) -> list[Frame | None]:
        """The frames that `data` completes, with None for each damaged one."""
        *whole, rest = data.replace(_BUSY, b"").split(_END)
        if whole:
            whole[0] = bytes(self._partial) + whole[0]
            self._partial.clear()
        if len(self._partial) <= _LONGEST_FRAME:
            self._partial += rest
        return [_decode(piece) for piece in whole if piece]


def _decode(data: bytes) -> Frame | None:
    for plain, escaped in reversed(_ESCAPES):
        data = data.replace(escaped, plain)
    if len(data) <= 1 + CRC_BYTES or zlib.crc32(data) != CRC_RESIDUE:
        return None
    return Frame(data[0], data[1:-CRC_BYTES])
