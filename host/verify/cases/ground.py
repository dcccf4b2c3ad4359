"""What a case is, and what a family has to make its cases from."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import methodcaller
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from thinwire.driver.device import Device
from thinwire.golden.codes.space import Space
from thinwire.golden.machine.pool import Pool

Bits = NDArray[np.bool_]
Value = TypeVar("Value")
_LONG_N = 4096


class Call(NamedTuple):
    """A use of a device, which must give the same on the target as on the golden model."""

    what: str
    run: Callable[[Device], Any]


class Programs(NamedTuple):
    """Programs that the driver would not write, and the replies that the instruction set defines for them."""

    what: str
    programs: Sequence[bytes]
    replies: Sequence[bytes]


Case = Call | Programs


def call(method: str, *args: Any, **options: Any) -> Call:
    """The case that calls one method of a device."""
    shown = [*map(_brief, args), *(f"{name}={_brief(value)}" for name, value in options.items())]
    return Call(f"{method}({', '.join(shown)})", methodcaller(method, *args, **options))


def _brief(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"<{value.sum()} ones>" if value.ndim == 1 else f"<{len(value)} vectors>"
    return text if len(text := repr(value)) <= 48 else f"{text[:45]}..."


@dataclass
class Ground:
    space: Space
    pool: Pool
    rng: np.random.Generator
    thorough: bool
    quick: bool

    @property
    def n(self) -> int:
        return self.space.n

    def some(self, values: Iterable[Value], count: int) -> list[Value]:
        """All of the values at the thorough n. Elsewhere `count` of them, or fewer where they cost more."""
        values = list(values)
        if self.thorough:
            return values
        count = -(-count // 4) if self.quick or self.n > _LONG_N else count
        return [values[index] for index in sorted(self.rng.permutation(len(values))[:count])]

    def between(self, least: int, most: int) -> int:
        return int(self.rng.integers(least, most + 1))

    def spread(self, most: float) -> int:
        """A number from 1 to `most`, with every order of magnitude as likely as the next."""
        return round(math.pow(max(most, 1), self.rng.random()))

    def at(self, places: Iterable[int]) -> Bits:
        """The vector with ones at those of `places` that lie within it."""
        vector = np.zeros(self.n, np.bool_)
        vector[[place for place in places if 0 <= place < self.n]] = True
        return vector

    def vector(self, ones: int) -> Bits:
        return self.at(self.rng.choice(self.n, min(ones, self.n), replace=False))

    def busy(self) -> Bits:
        """A vector whose ends are dense. So is its middle, unless that would be slow to send."""
        places = np.arange(self.n)
        near = np.minimum(places, self.n - places) < _LONG_N // 8
        return self.rng.random(self.n) < np.where(near | (self.n <= _LONG_N), 0.5, 0.01)
