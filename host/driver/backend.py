"""What a target has to do. Everything else is the same on all of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from thinwire.golden.codes.packed import Counts, Words
from thinwire.golden.encodings.plan import Plan
from thinwire.golden.memories.items import Items
from thinwire.golden.memories.scoring import Ranking
from thinwire.golden.thinning.requests import Request

Advance = Callable[[int], object]
"""Is told each time that so many more items are done."""


@dataclass(frozen=True)
class Stats:
    """A connection's work so far. On the golden model there is none to count."""

    cycles: int = 0
    """Clocks in which the chip ran instructions, by its own counter. Waiting for the link is left out."""
    clock: int = 0
    """The chip's clock in hertz. For `sim` it is nominal."""
    bytes_sent: int = 0
    bytes_received: int = 0
    retries: int = 0
    seconds: float = 0.0
    """The time on the link's clock, which is simulated time for a simulator."""

    @property
    def link_bytes(self) -> int:
        return self.bytes_sent + self.bytes_received


class Backend(Protocol):
    """Operations on packed vectors, a vector to a row, whose arguments have been checked."""

    def evaluate(self, plan: Plan, results: Sequence[int], advance: Advance) -> Words: ...

    def thin(self, z: Words, context: Words | None, request: Request) -> Words: ...

    def shift(self, z: Words, by: int) -> Words: ...

    def overlap(self, x: Words, y: Words) -> Counts: ...

    def search(self, items: Items, queries: Words, k: int, advance: Advance) -> Ranking: ...

    def stats(self) -> Stats: ...

    def info(self) -> dict[str, Any]: ...

    def close(self) -> None: ...
