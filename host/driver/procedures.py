"""The paper's procedures beyond `Device.thin`. Each is one plan, so its vectors stay on the chip."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from thinwire.golden.checks import listed, one_of, whole
from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.encodings.plan import Plan
from thinwire.golden.errors import InputError, TargetError
from thinwire.golden.thinning import permutations, variants
from thinwire.golden.thinning.requests import MODES, ByShifts, Request, ToOnes, out_of_reach

if TYPE_CHECKING:
    from thinwire.driver.device import Bits, Device

MAX_EXCLUSIVE = 512
"""The most components of a self-exclusive thinning, whose work grows with their square."""


def conjoin(device: "Device", components: "Iterable[Bits]") -> Vectors:
    return _each(device, _gathered(device, components), lambda plan, _, x: variants.conjunction(plan, x))


def bind(device: "Device", roles: "Bits", fillers: "Bits", request: Request) -> Vectors:
    pairs = _gathered(device, [roles, fillers])
    return _each(device, pairs, lambda plan, _, x: variants.auto(plan, x, request))


def place(device: "Device", vectors: "Bits", position: int, label: int) -> Vectors:
    shifts = (0, *device.space.schedule.positions(whole("label", label, 1)))
    return device.shift(vectors, shifts[whole("position", position, 0, len(shifts) - 1)])


def thin_exclusive(device: "Device", components: "Iterable[Bits]", request: Request) -> Vectors:
    parts = _gathered(device, components)
    whole("the number of components", len(parts), 2, MAX_EXCLUSIVE)
    if isinstance(request, ByShifts):
        return _each(device, parts, lambda plan, _, x: variants.self_exclusive(plan, x, request))
    return _exclusive_to_ones(device, parts, request)


def _exclusive_to_ones(device: "Device", parts: Vectors, request: ToOnes) -> Vectors:
    space = device.space
    unions = np.ravel(_each(device, parts, lambda plan, _, x: plan.superpose(x)).ones)
    counts = parts.ones.reshape(len(parts), -1).T.tolist()
    dense = unions > request.most

    def planner(plan: Plan, row: int, x: list[int]) -> int:
        if not dense[row]:
            return plan.superpose(x)
        k = variants.exclusive_k(space.n, counts[row], int(unions[row]), request.ones, request.mode)
        runs = space.schedule.runs(request.label, min(k, space.schedule.room))
        return variants.self_exclusive(plan, x, ByShifts(request.mode, runs))

    thinned = _each(device, parts, planner)
    # One pass with a whole K is as coarse as Figure 4B's last shift, so it is held to the same limits.
    limits, left = request._replace(stop="count"), np.ravel(thinned.ones)[dense]
    if ((left < limits.least) | (left > limits.most)).any():
        raise out_of_reach()
    return thinned


def thin_permuted(
    device: "Device", vectors: "Bits", orders: ArrayLike, mode: str, context: "Bits | None"
) -> Vectors:
    if device.target != "golden":
        raise TargetError(f"{device.target} permutes only by shifts; arbitrary permutations run on golden")
    z, by = device.vectors(vectors).broadcast(vectors if context is None else context)
    checked = permutations.checked(device.space.n, orders)
    return z.with_rows(permutations.thin_permuted(z.rows, by.rows, one_of("mode", mode, MODES), checked))


def _gathered(device: "Device", components: "Iterable[Bits]") -> Vectors:
    """The components along the first axis, each broadcast to the same batch."""
    parts = [device.vectors(part) for part in listed("components", components, ordered=False)]
    if not parts:
        raise InputError("there must be at least one component")
    widest = parts[0]
    for part in parts:
        widest, _ = widest.broadcast(part)
    return device.vectors([widest.broadcast(part)[1] for part in parts])


def _each(device: "Device", parts: Vectors, planner: Callable[[Plan, int, list[int]], int]) -> Vectors:
    """Run `planner(plan, row, components)` for each row of the batch."""
    first = parts[0]
    words = parts.words.reshape(len(parts), *first.rows.shape)
    results = device.evaluate(
        range(len(first.rows)), lambda plan, row: planner(plan, row, [plan.given(x) for x in words[:, row]])
    )
    return first.with_rows(results.rows)
