"""A bad serial line."""

import math
import random
from collections import deque
from collections.abc import Sequence
from typing import Any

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
