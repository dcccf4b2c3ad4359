"""Finds the rate that a board was built for."""

import secrets

from thinwire.golden.machine import frames
from thinwire.golden.machine.frames import Decoder, Frame
from thinwire.link.pipes import SerialPipe

DEFAULT_BAUD = 3_000_000
# The known boards' own rates come twice, since noise may spoil a hello.
RATES = (*(DEFAULT_BAUD, 115_200) * 2, 1_000_000, 2_000_000, 921_600, 460_800, 230_400, 6_000_000, 12_000_000)
_WAIT = 0.1
_NONCE_BYTES = 4


def open_port(port: str, baud: int | None = None) -> SerialPipe:
    """The port at `baud`, or else at the first of `RATES` that a board answers, or else at the default."""
    if baud is not None or port.startswith("socket://"):  # A socket has no rate of its own.
        return SerialPipe(port, baud or DEFAULT_BAUD)
    pipe = SerialPipe(port, min(RATES))  # Which every bridge can make.
    try:
        pipe.set_baud(_answering_rate(pipe))
    except BaseException:
        pipe.close()
        raise
    return pipe


def _answering_rate(pipe: SerialPipe) -> int:
    # An answer may be read after the rate has changed again, so each nonce stands for its rate.
    decoder, asked = Decoder(), {}
    for rate in filter(pipe.set_baud, RATES):
        asked[nonce := secrets.token_bytes(_NONCE_BYTES)] = rate
        pipe.write(bytes([frames.END]) + Frame(frames.HELLO, nonce).encode())
        deadline = pipe.now() + _WAIT
        while (left := deadline - pipe.now()) > 0:
            for frame in filter(None, decoder.feed(pipe.read(left))):
                if (echo := frame.payload[: len(nonce)]) in asked:
                    return asked[echo]
    return DEFAULT_BAUD
