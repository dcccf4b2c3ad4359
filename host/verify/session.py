"""Runs cases on a chip, until one disagrees with the golden model."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

import numpy as np

from thinwire.driver.chip import Chip
from thinwire.driver.device import Device
from thinwire.golden.codes.space import Space
from thinwire.golden.errors import InputError, TargetError, ThinningError
from thinwire.golden.machine.pool import Pool
from thinwire.golden.thinning.schedule import MIN_N
from thinwire.link import Link
from thinwire.sim.pipes import SimulatedPipe
from thinwire.verify.cases import cases
from thinwire.verify.cases.ground import Call, Case
from thinwire.verify.situations import Situation, WatchedModel, on_the_wire
from thinwire.verify.tap import Tap

HANG_CLOCKS = 1 << 24
"""No program of any case takes a simulated chip so long,"""
HANG_SECONDS = 120.0
"""nor one on a port, which may be a simulation on a loaded machine."""


class Mismatch(NamedTuple):
    case: str
    what: str
    difference: str


@dataclass
class Outcome:
    build: str = ""
    cases: int = 0
    """Those that agreed."""
    cycles: int = 0
    """Compute cycles, by the chip's own counter."""
    link_bytes: int = 0
    retries: int = 0
    situations: Counter[Situation] = field(default_factory=Counter)
    """How many of the cases that agreed met each."""
    mismatch: Mismatch | None = None


def verify(
    link: Link,
    *,
    seed: int = 0,
    quick: bool = False,
    only: Sequence[str] = (),
    hang_clocks: int = HANG_CLOCKS,
    starting: Callable[[str], object] = lambda name: None,
) -> Outcome:
    """Run the cases of `seed` on the chip behind `link`, or `only` those whose names match these patterns."""
    clock = link.pipe.simulation.clock if isinstance(link.pipe, SimulatedPipe) else None
    link.pipe = tap = Tap(link.pipe, hang=hang_clocks / clock if clock else HANG_SECONDS)
    meter = Chip(link, Space(MIN_N, 1))
    outcome, limits, chips = Outcome(meter.info()["build"]), meter.limits, {}
    for name, space, case in cases(limits, seed, quick=quick):
        if only and not any(fnmatchcase(name, pattern) for pattern in only):
            continue
        starting(name)
        tap.exchanges.clear()
        pool = Pool(limits, space.n)
        model = WatchedModel(space, pool.items)
        try:
            if space not in chips:
                meter.stats()  # A counter that has gone back adds an impossible amount.
                chips[space] = Device("chip", space, Chip(link, space))
            difference = _run(case, chips[space], Device("golden", space, model), link)
        except (TargetError, ThinningError) as error:  # A faulty chip can give any status to anything.
            difference = str(error)
        if clock and link.retries and not difference:
            difference = "a frame was lost or damaged, on a line that has no noise"
        if difference:
            outcome.mismatch = Mismatch(name, case.what, difference)
            break
        outcome.cases += 1
        outcome.situations.update(model.seen | on_the_wire(pool, tap.exchanges))
    else:
        if not outcome.cases:
            raise InputError(
                f"no case is named {' or '.join(only)}; names are like shift/1021/3, or 'shift/*'"
            )
        stats = meter.stats()
        outcome.cycles = stats.cycles
        if not stats.cycles or (clock and (stats.cycles > stats.seconds * clock or stats.clock != clock)):
            claim = f"it cannot have counted {stats.cycles:,} cycles at {stats.clock:,} Hz"
            outcome.mismatch = Mismatch("*", "the chip's own statistics", claim)
    outcome.link_bytes, outcome.retries = link.bytes_sent + link.bytes_received, link.retries
    return outcome


def _run(case: Case, chip: Device, model: Device, link: Link) -> str | None:
    if isinstance(case, Call):
        return differ(_result(case, model), _result(case, chip))
    (replies,) = link.exchange([case.programs])
    for number, (expected, got) in enumerate(zip(case.replies, replies, strict=True)):
        if difference := differ(*(np.frombuffer(reply, np.uint8) for reply in (expected, got))):
            return f"in the reply to program {number}, {difference}"
    return None


def _result(case: Call, device: Device) -> Any:
    try:
        return np.asarray(case.run(device))
    except ThinningError:
        return None


def differ(expected: Any, got: Any) -> str | None:
    """Where two arrays first differ, if they do. None stands for a thinning that cannot be met."""
    if expected is None or got is None:
        words = ["no result (cannot thin)" if side is None else "a result" for side in (expected, got)]
        return None if expected is got else "expected {}, got {}".format(*words)
    if expected.shape != got.shape:
        return f"expected {expected.size} values, got {got.size}"
    if not len(wrong := np.argwhere(np.atleast_1d(expected != got))):
        return None
    place = tuple(wrong[0].tolist())
    due, came = (int(np.atleast_1d(side)[place]) for side in (expected, got))
    if expected.dtype == np.bool_:
        where = f"bit {place[-1]}" + (f" of vector {place[0]}" if len(place) > 1 else "")
    else:
        where = f"bit {((due ^ came) & -(due ^ came)).bit_length() - 1} of value {list(place)}"
    return (
        f"first wrong bit: {where}: expected {due}, got {came} ({len(wrong):,} of {expected.size:,} differ)"
    )
