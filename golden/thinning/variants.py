"""The paper's further procedures, as steps of a plan, so that every target runs them."""

from collections.abc import Sequence
from functools import reduce

from thinwire.golden.encodings.plan import Plan
from thinwire.golden.thinning.choice import FRACTION, exact_k
from thinwire.golden.thinning.requests import ByShifts, Mode, Request, out_of_reach
from thinwire.golden.thinning.schedule import Run

AND = ByShifts("additive", (Run(0),))
AND_NOT = ByShifts("subtractive", (Run(0),))


def conjunction(plan: Plan, components: Sequence[int]) -> int:
    """Direct conjunctive thinning, equations 4.1 and 4.3."""
    return reduce(lambda z, x: plan.add(AND, z, x), components)


def auto(plan: Plan, components: Sequence[int], request: Request) -> int:
    """The superposition thinned by itself, equations 4.4 and 5.2."""
    return plan.add(request, plan.superpose(components))


def self_exclusive(plan: Plan, components: Sequence[int], request: ByShifts) -> int:
    """Section 5: each component is thinned by the others alone, and all with the same shifts."""
    contexts = [plan.superpose([*components[:s], *components[s + 1 :]]) for s in range(len(components))]
    return plan.superpose([plan.add(request, *pair) for pair in zip(components, contexts, strict=True)])


def exclusive_k(n: int, components: Sequence[int], union: int, target: int, mode: Mode) -> int:
    """The K of self-exclusive thinning, from the ones of the components and of their union."""
    # A one's context is the union less its own component, and larger components hold more of the ones.
    context = round(union * (1 - sum(ones**2 for ones in components) / sum(components) ** 2))
    if not 0 < context < n:
        raise out_of_reach()
    return max(1, exact_k(n, union, context, target, mode == "additive") + (1 << FRACTION - 1) >> FRACTION)
