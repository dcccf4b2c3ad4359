"""A simulated board that things happen to."""

from collections.abc import Callable

from thinwire.golden.machine.frames import Decoder, Frame
from thinwire.sim.pipes import SimulatedPipe


class Rig:
    """A pipe to a simulated board that can be reset, unplugged and tampered with. Closing it does nothing.

    `power_up` gives the pipe of a board that has just been switched on. `rewrite`, if set, alters each frame
    from the chip and keeps it sound.
    """

    def __init__(self, power_up: Callable[[], SimulatedPipe]) -> None:
        self._power_up = power_up
        self.board = power_up()
        self.baud = self.board.baud
        self.rewrite: Callable[[Frame], Frame] | None = None
        self._decoder = Decoder()
        self._plugged, self._elsewhere = True, 0.0  # The seconds that this board's clock has not seen.
        self._event: Callable[[], object] | None = None
        self._bytes_left = 0

    def after(self, count: int, event: Callable[[], object]) -> None:
        """Call `event` once `count` more bytes have passed, either way, even in the middle of a write."""
        self._bytes_left, self._event = count, event

    @property
    def armed(self) -> bool:
        """Whether the event is yet to come."""
        return self._event is not None

    def reset(self) -> None:
        self.board.simulation["rst"] = 1
        self.board.simulation.tick(2)
        self.board.simulation["rst"] = 0

    def unplug(self) -> None:
        self._plugged = False

    def power_cycle(self) -> None:
        """Start again with empty memory, plugged in."""
        self._elsewhere = self.now()
        self.board.close()
        self.board, self._plugged = self._power_up(), True

    def set_baud(self, baud: int) -> bool:
        """Change the host's rate. The board keeps its own, and its state."""
        simulation = self.board.simulation
        pins = {"rx": 1, "tx": 1}
        self.board = SimulatedPipe(simulation, simulation.library.pipe_on_uart, pins, baud / simulation.clock)
        self.baud = baud
        return True

    def write(self, data: bytes) -> None:
        cut = self._bytes_left if self.armed else len(data)
        for part in data[:cut], data[cut:]:
            if self._plugged:
                self.board.write(part)
            self._count(part)

    def read(self, timeout: float) -> bytes:
        if not self._plugged:
            self._elsewhere += timeout
            return b""
        data = self.board.read(timeout)
        self._count(data)
        if self.rewrite and data:
            whole = filter(None, self._decoder.feed(data))
            return b"".join(self.rewrite(frame).encode() for frame in whole) or self.read(timeout)
        return data

    def now(self) -> float:
        return self._elsewhere + self.board.now()

    def close(self) -> None:
        pass

    def _count(self, data: bytes) -> None:
        self._bytes_left -= len(data)
        if self._event and self._bytes_left <= 0:
            event, self._event = self._event, None
            event()
