"""The space that codevectors live in."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import TYPE_CHECKING

from thinwire.golden.checks import whole
from thinwire.golden.thinning.schedule import MIN_N, Schedule

if TYPE_CHECKING:
    from thinwire.golden.codes.vectors import Vectors

MAX_N = 1 << 24


@dataclass(frozen=True)
class Space:
    """Vectors of `n` bits, of which a symbol sets `m`, chosen by its name and `seed`.

    The same space gives the same bits on every target, word width, platform and version.
    """

    n: int = 10_000
    m: int = 100
    seed: int = 0

    def __post_init__(self) -> None:
        n = whole("n", self.n, MIN_N, MAX_N)
        m = whole(f"m (the ones of a symbol, in n={n:,} bits)", self.m, 1, n // 2)
        vars(self).update(n=n, m=m, seed=whole("seed", self.seed, 0, 2**64 - 1))

    @cached_property
    def schedule(self) -> Schedule:
        return Schedule(self.n)

    def shifts(self, label: int = 1, k: int = 34) -> list[int]:
        """The first `k` shifts of a label. They are distinct, and none is 0."""
        runs = self.schedule.runs(whole("label", label, 1), whole("k", k, 0))
        return [shift for run in runs for shift in run.shifts]

    def levels(self, name: str, count: int) -> "Vectors":
        """Graded atoms of m ones for a quantity: their overlap falls evenly with distance, to none."""
        from thinwire.golden.codes.grading import levels

        return levels(self, name, count)

    def key(self, name: bytes, kind: bytes = b"symbol") -> int:
        """The 64 bits that an atom is drawn from. Each `kind` of name has atoms of its own."""
        digest = blake2b(name, digest_size=8, salt=self.seed.to_bytes(8, "little"), person=kind).digest()
        return int.from_bytes(digest, "little")
