"""A bad serial line, for trying the link on."""

import math
import random
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from thinwire.golden.machine.frames import Decoder, Frame
from thinwire.sim.pipes import SimulatedPipe

KINDS = ("flip", "drop", "repeat", "insert")


class Damage:
    """Damages a stream of bytes, each with chance `rate`, alike however the stream is cut into pieces."""

    def __init__(self, rate: float, kinds: Sequence[str], seed: str) -> None:
        self.rate, self.kinds = rate, kinds
        self.count = 0
        self._random = random.Random(seed)
        self._clean = self._gap()

    def __call__(self, data: bytes) -> bytes:
        pieces, start = [], 0
        while start + self._clean < len(data):
            place = start + int(self._clean)
            pieces += [data[start:place], self._spoil(data[place])]
            start, self._clean = place + 1, self._gap()
        self._clean -= len(data) - start
        return b"".join([*pieces, data[start:]])

    def _gap(self) -> float:
        if self.rate in (0, 1):
            return 0 if self.rate else math.inf
        return int(self._random.expovariate(-math.log1p(-self.rate)))

    def _spoil(self, byte: int) -> bytes:
        self.count += 1
        outcomes = {
            "flip": [byte ^ 1 << self._random.randrange(8)],
            "drop": [],
            "repeat": [byte, byte],
            "insert": [self._random.randrange(256), byte],
        }
        return bytes(outcomes[self._random.choice(self.kinds)])


class FaultyPipe:
    """Wraps a pipe, and flips, drops, repeats or inserts bytes in it, as `seed` decides.

    `rate` is each byte's chance of a fault, or a pair of chances: to the chip and from it. Bytes from the
    chip are held for `latency` seconds, as a USB bridge may hold them.
    """

    def __init__(
        self,
        pipe: Any,
        *,
        rate: float | tuple[float, float] = 0.0,
        kinds: Sequence[str] = KINDS,
        latency: float = 0.0,
        seed: int = 0,
    ) -> None:
        to_chip, from_chip = rate if isinstance(rate, tuple) else (rate, rate)
        self.pipe, self.latency = pipe, latency
        self.baud: int | None = pipe.baud
        self.patience = max(getattr(pipe, "patience", 0.0), 64 * latency)
        self._outward = Damage(to_chip, kinds, f"to {seed}")
        self._inward = Damage(from_chip, kinds, f"from {seed}")
        self._held: deque[tuple[float, bytes]] = deque()

    @property
    def faults(self) -> int:
        """The number of faults so far."""
        return self._outward.count + self._inward.count

    def write(self, data: bytes) -> None:
        self.pipe.write(self._outward(data))

    def read(self, timeout: float) -> bytes:
        deadline = self.now() + timeout
        while True:
            until = min(deadline, self._held[0][0]) if self._held else deadline
            data = self.pipe.read(max(0.0, until - self.now()))
            if damaged := self._inward(data):
                self._held.append((self.now() + self.latency, damaged))
            # A read that came back empty has waited its time, to within the pipe's own rounding.
            now = self.now() if data else max(self.now(), until)
            due = []
            while self._held and self._held[0][0] <= now:
                due.append(self._held.popleft()[1])
            if due or now >= deadline:
                return b"".join(due)

    def now(self) -> float:
        return float(self.pipe.now())

    def close(self) -> None:
        self.pipe.close()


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
