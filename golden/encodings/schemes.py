"""The encodings by name, and the planning of a batch."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from thinwire.golden.codes.space import Space
from thinwire.golden.encodings.digest import plan_digest
from thinwire.golden.encodings.nested import plan_nested
from thinwire.golden.encodings.plan import Plan
from thinwire.golden.structures import Structure

Item = TypeVar("Item")

SCHEMES: dict[str, Callable[[Plan, Structure], int]] = {"digest": plan_digest, "nested": plan_nested}
DEFAULT_SCHEME = "digest"

_PLAN_BITS = 1 << 26, 1 << 29
"""A plan is closed once its steps' vectors take a quarter as much as the results so far, within these bounds.

Evaluating a plan holds all of them, but a larger one repeats fewer atoms and chunks.
"""


def plans(
    space: Space, items: Iterable[Item], planner: Callable[[Plan, Item], int]
) -> Iterator[tuple[Plan, list[int]]]:
    """Plans of bounded size, each with the steps that are the vectors of its items."""
    plan, results, (least, most) = Plan(space), [], _PLAN_BITS
    bits, limit = max(space.n, 4096), least
    for done, item in enumerate(items, 1):
        results.append(planner(plan, item))
        if (len(plan.steps) + len(results)) * bits > limit:
            yield plan, results
            plan, results, limit = Plan(space), [], min(max(least, done * space.n // 4), most)
    if results:
        yield plan, results
