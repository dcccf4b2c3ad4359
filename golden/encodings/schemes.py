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

_PLAN_BITS = 1 << 27
"""A plan is closed once its steps' vectors take this much, which bounds the memory of evaluating it."""


def plans(
    space: Space, items: Iterable[Item], planner: Callable[[Plan, Item], int]
) -> Iterator[tuple[Plan, list[int]]]:
    """Plans of bounded size, each with the steps that are the vectors of its items."""
    plan, results = Plan(space), []
    for item in items:
        results.append(planner(plan, item))
        if (len(plan.steps) + len(results)) * max(space.n, 4096) > _PLAN_BITS:
            yield plan, results
            plan, results = Plan(space), []
    if results:
        yield plan, results
