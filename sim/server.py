"""Offers a simulated target to other programs, on a loopback socket or a pseudo-terminal."""

import os
import select
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NoReturn

from thinwire.golden.errors import TargetError
from thinwire.golden.machine import frames
from thinwire.sim.pipes import SimulatedPipe
from thinwire.sim.simulation import SLICE

LOOPBACK = "127.0.0.1"
_KEEP_ALIVE = 0.05  # Real seconds. The chip's own keep-alives come too seldom for a host's real clock.
_BACKLOG = 1 << 20  # The simulation waits for a client that has left so many bytes unread.


class Server:
    """Carries bytes between one client at a time and `pipe`, whose chip keeps its state throughout.

    The simulation runs only while the chip has something to do. `ready` is told the target's name.
    """

    def __init__(self, pipe: SimulatedPipe, ready: Callable[[str], object]) -> None:
        self._pipe, self._ready = pipe, ready
        self._byte_cycles = 10 * pipe.simulation.clock / pipe.baud if pipe.baud else 1.0
        self._fed_until = 0.0  # The cycle at which the line will have carried all that it was given,
        self._active_until = 0.0  # and the one from which silence means that the chip is idle.

    def on_socket(self, port: int) -> NoReturn:
        """Serve on a TCP port of the loopback address, or on any free one for 0. Later clients wait."""
        try:
            listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise TargetError(f"cannot listen on port {port}: {os.strerror(error.errno or 0)}") from error
        with listener:
            self._ready(f"socket://{LOOPBACK}:{listener.getsockname()[1]}")
            while True:
                # On Windows, Ctrl-C is seen only between calls.
                if select.select([listener], [], [], 1)[0]:
                    self._accept(listener)

    def on_terminal(self) -> NoReturn:
        """Serve on a new pseudo-terminal, which takes any baud rate."""
        if os.name != "posix":
            raise TargetError("this system has no pseudo-terminals; serve on a port")
        import tty

        # Holding the clients' end open too keeps the terminal alive between them.
        near, far = os.openpty()
        try:
            tty.setraw(far)
            os.set_blocking(near, False)
            self._ready(os.ttyname(far))
            while True:
                self._carry(near, partial(os.read, near), partial(os.write, near))
        finally:
            os.close(near)
            os.close(far)

    def _accept(self, listener: socket.socket) -> None:
        try:
            with listener.accept()[0] as client:
                client.setblocking(False)
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._carry(client.fileno(), client.recv, client.send)
        except ConnectionError:
            pass  # The client has gone. What it had sent but the line had not yet carried goes with it.

    def _carry(self, client: int, receive: Callable[[int], bytes], send: Callable[[bytes], int]) -> None:
        """Serve a client until it has stopped sending, and has had all its answers."""
        pipe, unsent, sending, spoke = self._pipe, bytearray(), True, time.monotonic()
        while (active := pipe.cycles < self._active_until) or unsent or sending:
            running = active and len(unsent) < _BACKLOG
            # Bytes are taken only a little ahead of the line, so the rest wait at the client.
            room = int((pipe.cycles + 2 * SLICE - max(self._fed_until, pipe.cycles)) / self._byte_cycles) + 2
            readers, writers = [client] * (sending and room > 0), [client] * bool(unsent)
            readable, writable = _wait(readers, writers, 0 if running else 1)
            with suppress(BlockingIOError):  # A terminal's client may flush it at any moment.
                if readable:
                    sending = self._feed(receive(room))
                if writable:
                    del unsent[: send(bytes(unsent[: 1 << 16]))]
            if not running:
                spoke = time.monotonic()
            elif data := self._run() or bytes([frames.BUSY] * (time.monotonic() - spoke > _KEEP_ALIVE)):
                unsent += data
                spoke = time.monotonic()

    def _feed(self, data: bytes) -> bool:
        if data:
            self._pipe.write(data)
            self._fed_until = max(self._fed_until, self._pipe.cycles) + len(data) * self._byte_cycles
            self._stay_active()
        return bool(data)

    def _run(self) -> bytes:
        if data := self._pipe.read(SLICE / self._pipe.simulation.clock):
            self._stay_active()
        return data

    def _stay_active(self) -> None:
        """A chip that is working sends something in every period of its keep-alive."""
        silence = 2 * frames.BUSY_CLOCKS + 4 * self._byte_cycles
        self._active_until = max(self._fed_until, self._pipe.cycles) + silence


def _wait(readers: list[int], writers: list[int], timeout: float) -> tuple[list[int], list[int]]:
    # Windows refuses to select from nothing.
    return select.select(readers, writers, [], timeout)[:2] if readers or writers else ([], [])
