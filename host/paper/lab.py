"""The sizes that experiments run at, and the target that they run on."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from zlib import crc32

import numpy as np

from thinwire.driver.device import Device
from thinwire.golden.checks import whole
from thinwire.golden.codes.space import Space
from thinwire.golden.thinning.requests import ByShifts, Mode
from thinwire.golden.thinning.schedule import Run

SPACINGS = ("even", "random")
"""How shifts are chosen: by the schedule, or at random as in Figure 4."""


@dataclass(frozen=True)
class Setting:
    n: int = 100_000
    m: int = 1_000
    runs: int = 50
    seed: int = 0

    def __post_init__(self) -> None:
        whole("n", self.n, 10_000, 1 << 20)
        # The paper's claims are about sparse vectors with enough ones to be statistically stable.
        whole(f"m (for n={self.n:,})", self.m, max(100, self.n // 1000), self.n // 50)
        whole("runs", self.runs, 2, 10_000)
        whole("seed", self.seed, 0, 2**64 - 1)

    @property
    def space(self) -> Space:
        return Space(self.n, self.m, self.seed)

    @property
    def few_runs(self) -> int:
        """The runs of experiments for which the paper has one or none."""
        return min(self.runs, 5)


QUICK = replace(Setting(), n=10_000, m=100, runs=4)


class Lab(ExitStack):
    """Gives experiments a device for their space. One is open at a time, since a board has one port."""

    def __init__(self, setting: Setting, connect: Callable[[Space], Device]) -> None:
        super().__init__()
        self.setting, self._connect = setting, connect
        self._devices: list[Device] = []

    def device(self, space: Space | None = None) -> Device:
        space = space or self.setting.space
        if not self._devices or self._devices[-1].space != space:
            self.close()
            self._devices.append(self.enter_context(self._connect(space)))
        return self._devices[-1]

    @property
    def cycles(self) -> int:
        """The chip's compute cycles so far."""
        return sum(device.stats.cycles for device in self._devices)

    def rng(self, *purpose: object) -> np.random.Generator:
        """A generator that depends only on the seed and its purpose, and not on what ran before."""
        return np.random.default_rng([self.setting.seed, crc32(repr(purpose).encode())])

    def figure_4(self, mode: Mode, k: int, spacing: str, run: int) -> ByShifts:
        """One pass with exactly `k` shifts."""
        if spacing == "even":
            return ByShifts(mode, self.setting.space.schedule.runs(1, k))
        shifts: Sequence[int] = (
            1 + self.rng("shifts", run).choice(self.setting.n - 1, k, replace=False)
        ).tolist()
        return ByShifts(mode, tuple(map(Run, shifts)))
