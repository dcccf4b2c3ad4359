"""One level of retrieval (section 6): which items a thinned vector is made of.

Thinning only removes ones, so a vector lies wholly within its shifted components. The item with the largest
overlap is one of them. Its ones are taken away before the next is sought, since chunks that share components
resemble each other, and the runners-up would otherwise be mistaken for components too.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from thinwire.golden.codes.packed import Words
from thinwire.golden.encodings.plan import Plan
from thinwire.golden.memories.items import Items
from thinwire.golden.thinning.variants import AND_NOT

if TYPE_CHECKING:
    from thinwire.driver.device import Device


class Part(NamedTuple):
    item: int
    position: int
    """0 for a head or an unordered member."""
    shift: int


def split(
    device: "Device", items: Items, vectors: Words, label: int, positions: Iterable[int]
) -> list[list[Part]]:
    """The parts of each vector, sought at `positions` and at the one after any that is filled."""
    space = device.space
    shifts = (0, *space.schedule.positions(label))
    found: list[list[Part]] = [[] for _ in vectors]

    def rest(plan: Plan, row: int, parts: Sequence[Part], position: int) -> int:
        """What `parts` leave of a vector, shifted back from a position."""
        z = plan.given(vectors[row])
        for part in parts:
            z = plan.add(AND_NOT, z, plan.superpose([plan.given(items.words[part.item])], [part.shift]))
        return plan.superpose([z], [-shifts[position] % space.n])

    def beyond_chance(overlap: int, ones: int) -> bool:
        chance = ones * space.m / space.n
        return bool(overlap >= chance + 5 * np.sqrt(chance) + 4)

    asking = [(row, position) for row in range(len(vectors)) for position in sorted(positions)]
    tried = set(asking)
    while asking := [(row, position) for row, position in asking if position < len(shifts)]:
        queries = device.evaluate(asking, lambda plan, ask: rest(plan, ask[0], found[ask[0]], ask[1]))
        best, overlaps = device.rank(items, queries, 1)
        filled = []
        for (row, position), item, overlap, ones in zip(
            asking, best[:, 0].tolist(), overlaps[:, 0], queries.ones, strict=True
        ):
            if beyond_chance(overlap, ones):
                found[row].append(Part(item, position, shifts[position]))
                filled.append((row, position))
        asking = sorted({*filled, *({(row, position + 1) for row, position in filled} - tried)})
        tried.update(asking)

    # A chunk that spans two components can come first. Drop parts that explain nothing by themselves.
    def alone(plan: Plan, ask: tuple[int, Part]) -> int:
        return rest(plan, ask[0], [part for part in found[ask[0]] if part != ask[1]], ask[1].position)

    doubted: Sequence[int] = range(len(vectors))
    while asks := [(row, part) for row in doubted if len(found[row]) > 1 for part in found[row]]:
        left = device.evaluate(asks, alone)
        own = device.overlap(left, left.with_rows(items.words[[part.item for _, part in asks]]))
        ones_left = left.ones
        weakest: dict[int, Part] = {}
        for place in np.argsort(own, kind="stable"):
            if own[place] <= 4 * (ones_left[place] - own[place]) * space.m / space.n:
                weakest.setdefault(*asks[place])
        for row, part in weakest.items():
            found[row].remove(part)
        doubted = list(weakest)
    return found
