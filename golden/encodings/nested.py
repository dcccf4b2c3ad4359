"""The paper's encoding (section 8): every bracket becomes a thinning, and the root has about m ones.

A bracket is the OR of its head and its arguments, thinned with a label one above the highest label inside
it. An argument at a position is shifted (equation 8.7), one with a named role is first thinned together with
the role's atom (equation 8.4), and an unordered one is taken as it is (equation 8.17).
"""

from collections.abc import Iterable
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter

from thinwire.golden.encodings.plan import Plan, Superpose
from thinwire.golden.errors import InputError
from thinwire.golden.structures import Role, Structure
from thinwire.golden.thinning.requests import DEFAULT_MODE, ToOnes

_PAIR = Superpose((0, 0))


def plan_nested(plan: Plan, structure: Structure) -> int:
    m, schedule, heads = plan.space.m, plan.space.schedule, structure.heads
    below: dict[int, list[tuple[Role, int]]] = {}
    for parent, role, child in structure.edges:
        below.setdefault(parent, []).append((role, child))

    steps = [0 if head is None and node in below else plan.symbol(head, m) for node, head in enumerate(heads)]
    labels = [0] * len(heads)
    for node in _innermost_first(structure, below):
        inner, bound = 1, False
        for role, child in below[node]:
            inner = max(inner, labels[child] + 1)
            bound = bound or _is_bound(role, schedule.margin)
        label = labels[node] = inner + bound
        parts, shifts = ([], []) if heads[node] is None else ([steps[node]], [0])
        for role, child in below[node]:
            if bound and _is_bound(role, schedule.margin):
                parts.append(plan.add(_thinning(inner, m), plan.add(_PAIR, plan.role(role), steps[child])))
                shifts.append(0)
            else:
                parts.append(steps[child])
                shifts.append(schedule.positions(label)[role - 1] if isinstance(role, int) else 0)
        steps[node] = plan.add(_thinning(label, m), plan.superpose(parts, shifts))
    return steps[0]


@lru_cache(maxsize=1024)
def _thinning(label: int, ones: int) -> ToOnes:
    return ToOnes(DEFAULT_MODE, label, ones)


def _is_bound(role: Role, margin: int) -> bool:
    """Positions past the supply of shifts are bound like roles, which the paper also allows."""
    return role is not None and (isinstance(role, str) or role >= margin)


def _innermost_first(structure: Structure, below: dict[int, list[tuple[Role, int]]]) -> Iterable[int]:
    """The nodes that have arguments, each after those inside it."""
    if structure.is_tree:
        return reversed(below)
    inside = {node: [child for _, child in arguments if child in below] for node, arguments in below.items()}
    try:
        return list(TopologicalSorter(inside).static_order())
    except CycleError:
        raise InputError(
            "the nested scheme cannot encode a graph with a cycle; the digest scheme can"
        ) from None
