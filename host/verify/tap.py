"""Listens to the wire between the driver and a chip."""

from thinwire.golden.errors import TargetError
from thinwire.golden.machine.frames import CONTROL, Decoder
from thinwire.link import Pipe


class Tap:
    """A `Pipe` that keeps each program and its reply in `exchanges`.

    A chip that sends no whole frame for `hang` seconds of the pipe's clock has hung, busy or not.
    """

    def __init__(self, pipe: Pipe, *, hang: float) -> None:
        self.exchanges: list[tuple[bytes, bytes]] = []
        self._pipe, self._hang, self._since = pipe, hang, pipe.now()
        self._sent, self._received = Decoder(), Decoder()
        self._programs: dict[int, bytes] = {}
        self.now, self.close = pipe.now, pipe.close

    @property
    def baud(self) -> int | None:
        return self._pipe.baud

    def write(self, data: bytes) -> None:
        self._programs.update(filter(None, self._sent.feed(data)))
        self._pipe.write(data)
        self._since = self.now()

    def read(self, timeout: float) -> bytes:
        if self.now() - self._since > self._hang:
            raise TargetError("the chip has hung: it does not finish its reply")
        data = self._pipe.read(timeout)
        for header, reply in filter(None, self._received.feed(data)):
            self._since = self.now()
            if not header & CONTROL and header in self._programs:
                self.exchanges.append((self._programs.pop(header), reply))
        return data
