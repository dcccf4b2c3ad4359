"""The two ends of a stream, a clock at a time. They know no simulator.

A word is a stream's whole payload, as a number.
"""

from collections import deque
from collections.abc import Iterable, Mapping
from random import Random

from thinwire.golden.errors import Error, InputError


class StreamMismatch(Error, AssertionError):
    """A core that gave a wrong word, broke a rule of the streams, or stopped."""


class Scoreboard:
    """Holds words against the `expected` ones, in order.

    `fields` are the payload's widths by name, lowest first. With a field `last`, errors count in packets.
    """

    def __init__(self, expected: Iterable[int], fields: Mapping[str, int] | None = None) -> None:
        self.expected, self.fields = deque(expected), fields or {}
        self.packet = self.word = 0

    def check(self, got: int) -> None:
        where = f"word {self.word} of packet {self.packet}" if "last" in self.fields else f"word {self.word}"
        if not self.expected:
            raise StreamMismatch(f"{where} is one more than was expected")
        due = self.expected.popleft()
        fields = self.fields or {"payload": max(due, got).bit_length()}
        last = False
        for name, width in fields.items():
            (due, wanted), (got, came) = divmod(due, 1 << width), divmod(got, 1 << width)
            if wrong := wanted ^ came:
                bit = (wrong & -wrong).bit_length() - 1
                place = f" (bit {self.word * width + bit} of the packet)" if name == "data" else ""
                raise StreamMismatch(
                    f"first wrong bit: {name}[{bit}] in {where}{place}: "
                    f"expected {wanted >> bit & 1}, got {came >> bit & 1}"
                    + (f"; the word should be {wanted:#x}, not {came:#x}" if 1 < width <= 64 else "")
                )
            last |= name == "last" and bool(came)
        self.packet, self.word = (self.packet + 1, 0) if last else (self.packet, self.word + 1)


class _Stalling:
    def __init__(self, stall: float, seed: int) -> None:
        if not 0 <= stall < 1:
            raise InputError(f"stall is a share of the clocks, from 0 to below 1, not {stall}")
        self._stall, self._rng, self._left = stall, Random(seed), 0

    def _pauses(self) -> bool:
        """Most pauses are a clock long. A few are long enough to fill or drain a pipeline."""
        if not self._left and self._rng.random() < self._stall:
            self._left = self._rng.randint(2, 64) if self._rng.random() < 0.02 else 1
        pausing, self._left = self._left > 0, max(self._left - 1, 0)
        return pausing


class Source(_Stalling):
    """Offers `words` of `width` bits. It pauses with probability `stall`, and then its payload is noise."""

    def __init__(self, words: Iterable[int], width: int, *, stall: float = 0.0, seed: int = 0) -> None:
        super().__init__(stall, seed)
        self.words, self._width, self._valid = deque(words), width, False

    def drive(self) -> tuple[bool, int]:
        """`valid` and the payload, for the coming clock."""
        self._valid = self._valid or (bool(self.words) and not self._pauses())
        return self._valid, self.words[0] if self._valid else self._rng.getrandbits(self._width)

    def observe(self, ready: int) -> bool:
        """Take note of `ready` at the clock's edge, and return whether a word has passed."""
        if passed := bool(self._valid and ready):
            self.words.popleft()
            self._valid = False
        return passed


class Sink(_Stalling):
    """Takes words to a `scoreboard`, and holds the sender to the rule that an offer stands until it is taken.

    It pauses with probability `stall`. A `wary` sink is not ready until it has seen `valid`.
    """

    def __init__(
        self, scoreboard: Scoreboard, *, stall: float = 0.0, seed: int = 0, wary: bool = False
    ) -> None:
        super().__init__(stall, ~seed)
        self.scoreboard, self._wary, self._ready = scoreboard, wary, False
        self._offer: int | None = None

    def drive(self) -> bool:
        """`ready`, for the coming clock."""
        self._ready = not self._pauses() and not (self._wary and self._offer is None)
        return self._ready

    def observe(self, valid: int, payload: int) -> bool:
        """Take note of the stream at the clock's edge, and return whether a word has passed."""
        if self._offer is not None and not (valid and payload == self._offer):
            raise StreamMismatch(
                f"{'the payload changed' if valid else 'valid fell'} while a word waited for ready"
            )
        self._offer = payload if valid and not self._ready else None
        if passed := bool(valid and self._ready):
            self.scoreboard.check(payload)
        return passed


class Watchdog:
    """Says when an exchange is over: all words have passed, and no more have come for `linger` clocks."""

    def __init__(self, source: Source, sink: Sink, *, patience: int, linger: int = 100) -> None:
        self._source, self._sink, self._patience, self._linger = source, sink, patience, linger
        self._quiet = 0

    def finished(self, moved: bool) -> bool:
        self._quiet = 0 if moved else self._quiet + 1
        unsent, owed = len(self._source.words), len(self._sink.scoreboard.expected)
        if not unsent and not owed:
            return self._quiet >= self._linger
        if self._quiet > self._patience:
            raise StreamMismatch(
                f"nothing has moved for {self._patience:,} clocks, "
                f"with {unsent} words to take and {owed} to give"
            )
        return False
