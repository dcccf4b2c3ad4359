"""What a thinning is asked to do, checked once for every target."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from thinwire.golden.checks import listed, one_of, whole
from thinwire.golden.codes.space import Space
from thinwire.golden.errors import InputError, ThinningError
from thinwire.golden.thinning.schedule import Run

Mode = Literal["additive", "subtractive"]
Stop = Literal["estimate", "count"]
MODES: tuple[Mode, ...] = ("additive", "subtractive")
STOPS: tuple[Stop, ...] = ("estimate", "count")
DEFAULT_MODE: Mode = "subtractive"


class ByShifts(NamedTuple):
    """One pass with exactly these shifts (Figure 4A), whatever it leaves."""

    mode: Mode
    runs: tuple[Run, ...]


class ToOnes(NamedTuple):
    """Thinning that chooses K so as to leave about `ones` ones."""

    mode: Mode
    label: int
    ones: int
    stop: Stop = "estimate"

    @property
    def most(self) -> int:
        """The most ones that a result may have. Figure 4B's last shift can double the count."""
        return self.ones + self.ones // 16 if self.stop == "estimate" else 2 * self.ones + self.ones // 2 + 8

    @property
    def least(self) -> int:
        """The fewest ones that a pass may leave: far below anything that chance gives."""
        return max(1, self.ones // 2 - 16)


def out_of_reach() -> ThinningError:
    return ThinningError(
        "no number of shifts leaves the ones asked for: the vector or its context is saturated, or the "
        "context is too sparse (a larger n, or fewer components, would help)"
    )


Request = ByShifts | ToOnes


def request(
    space: Space,
    *,
    mode: str = DEFAULT_MODE,
    label: int | None = None,
    ones: int | None = None,
    stop: str | None = None,
    k: int | None = None,
    shifts: Iterable[int] | None = None,
) -> Request:
    """The request that the options of `Device.thin` describe."""
    mode = one_of("mode", mode, MODES)
    if shifts is not None:
        _refuse("shifts", label=label, k=k, ones=ones, stop=stop)
        distinct = sorted(
            {whole("a shift", shift) % space.n for shift in listed("shifts", shifts, ordered=False)}
        )
        return ByShifts(mode, tuple(map(Run, distinct)))
    label = 1 if label is None else whole("label", label, 1)
    if k is not None:
        _refuse("k", ones=ones, stop=stop)
        return ByShifts(mode, space.schedule.runs(label, whole("k", k, 0)))
    ones = space.m if ones is None else whole("ones", ones, 1, space.n)
    return ToOnes(mode, label, ones, one_of("stop", "estimate" if stop is None else stop, STOPS))


def _refuse(given: str, **others: object) -> None:
    for name, value in others.items():
        if value is not None:
            raise InputError(f"{given} fixes the shifts, so {name} cannot be given as well")
