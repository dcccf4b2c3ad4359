"""Byte streams to a chip."""

import errno
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

import serial

from thinwire.golden.errors import TargetError

_PORT_PATIENCE = 5.0
_URL_PATIENCE = 15.0  # The far end may be a simulation on a loaded machine.
_READ_STEP = 0.02
_READ_SIZE = 1 << 16

_MISSING = "there is no such port; `thinwire info --ports` lists the likely ones"
_BUSY = "another program is using it"
_OPEN_FAULTS = {
    errno.ENOENT: _MISSING,
    errno.ENODEV: _MISSING,
    errno.ENXIO: _MISSING,
    errno.EBUSY: _BUSY,
    errno.EAGAIN: _BUSY,
    errno.EACCES: "permission denied; on Linux, join the group that owns the port (often `dialout`)",
}


class Pipe(Protocol):
    """A two-way stream of bytes, with a clock of its own.

    A pipe whose clock is the real one also has `patience`, the seconds of silence that mean a dead board.
    """

    @property
    def baud(self) -> int | None:
        """The line's rate, or None if bytes reach the chip directly, one a clock."""

    def write(self, data: bytes) -> None:
        """Send all of `data`."""

    def read(self, timeout: float) -> bytes:
        """What has arrived, after waiting up to `timeout` seconds for a first byte; empty if none came."""

    def now(self) -> float:
        """The time in seconds, simulated ones for a simulator."""

    def close(self) -> None:
        """Let go of the far end."""


class SerialPipe:
    """A serial port, held exclusively, or a pyserial URL such as `socket://127.0.0.1:5000`."""

    def __init__(self, port: str, baud: int) -> None:
        self.name = port
        self.baud = baud
        self.patience = _URL_PATIENCE if "://" in port else _PORT_PATIENCE
        try:
            # No board has a usable CTS line, and on some it is a JTAG pin.
            self._port = serial.serial_for_url(
                port, baud, rtscts=False, exclusive=True, timeout=_READ_STEP, write_timeout=4 * self.patience
            )
        except Exception as error:  # pyserial lets each platform's own errors through.
            cause = _OPEN_FAULTS.get(getattr(error, "errno", None) or 0, error.__context__ or error)
            raise TargetError(f"cannot open {port}: {cause}") from error
        # FTDI bridges hold short replies for 16 ms otherwise. Only some Linux drivers take the setting.
        with suppress(AttributeError, NotImplementedError, OSError, ValueError):
            self._port.set_low_latency_mode(True)

    def set_baud(self, baud: int) -> bool:
        """Change the rate, if the bridge and its driver can make it."""
        try:
            self._port.baudrate = baud
        except Exception:  # As on opening.
            return False
        self.baud = baud
        return True

    def write(self, data: bytes) -> None:
        with self._connected():
            self._port.write(data)

    def read(self, timeout: float) -> bytes:
        # Waiting in steps spares changing the port's time-out, which sets up the whole port again.
        deadline = self.now() + timeout
        with self._connected():
            while not (first := self._port.read(1)):
                if self.now() >= deadline:
                    return b""
            return first + self._read_waiting()

    def now(self) -> float:
        return time.monotonic()

    def close(self) -> None:
        with suppress(OSError):
            self._port.close()

    def _read_waiting(self) -> bytes:
        if not self.name.startswith("socket://"):
            return self._port.read(self._port.in_waiting)
        # A socket's `in_waiting` is only ever 0 or 1.
        self._port.timeout = 0
        try:
            return self._port.read(_READ_SIZE)
        finally:
            self._port.timeout = _READ_STEP

    @contextmanager
    def _connected(self) -> Iterator[None]:
        if not self._port.is_open:
            raise TargetError(f"{self.name} has been closed")
        try:
            yield
        except OSError as error:
            raise TargetError(f"lost {self.name}; was the board unplugged? ({error})") from error
