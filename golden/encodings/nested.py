"""The paper's encoding (section 8): every bracket becomes a thinning, and the root has about m ones.

A bracket is the OR of its head and its arguments, thinned with a label one above the highest label inside
it. An argument at a position is shifted (equation 8.7), one with a named role is first thinned together with
the role's atom (equation 8.4), and an unordered one is taken as it is (equation 8.17).
"""

from graphlib import CycleError, TopologicalSorter

from thinwire.golden.encodings.plan import Plan
from thinwire.golden.errors import InputError
from thinwire.golden.structures import Role, Structure
from thinwire.golden.thinning.requests import DEFAULT_MODE, ToOnes


def plan_nested(plan: Plan, structure: Structure) -> int:
    m, schedule = plan.space.m, plan.space.schedule
    below: list[list[tuple[Role, int]]] = [[] for _ in structure.heads]
    for parent, role, child in structure.edges:
        below[parent].append((role, child))

    def bracket(parts: list[int], shifts: list[int], label: int) -> int:
        return plan.add(ToOnes(DEFAULT_MODE, label, m), plan.superpose(parts, shifts))

    steps, labels = [0] * len(below), [0] * len(below)
    for node in _leaves_first(structure, below):
        head, arguments = structure.heads[node], below[node]
        if not arguments:
            steps[node] = plan.symbol(head, m)
            continue
        # Positions past the supply of shifts are bound like roles, which the paper also allows.
        roles = [_role_atom(plan, role) for role, _ in arguments]
        inner = 1 + max(labels[child] for _, child in arguments)
        label = labels[node] = inner + any(role is not None for role in roles)
        parts = [] if head is None else [plan.symbol(head, m)]
        shifts = [0] * len(parts)
        for (role, child), atom in zip(arguments, roles, strict=True):
            parts.append(steps[child] if atom is None else bracket([atom, steps[child]], [0, 0], inner))
            shifts.append(
                schedule.positions(label)[role - 1] if atom is None and isinstance(role, int) else 0
            )
        steps[node] = bracket(parts, shifts, label)
    return steps[0]


def _role_atom(plan: Plan, role: Role) -> int | None:
    if role is None or (isinstance(role, int) and role < plan.space.schedule.margin):
        return None
    return plan.role(role)


def _leaves_first(structure: Structure, below: list[list[tuple[Role, int]]]) -> list[int]:
    if structure.is_tree:
        return [*(child for _, _, child in reversed(structure.edges)), 0]
    children = {node: [child for _, child in arguments] for node, arguments in enumerate(below)}
    try:
        return list(TopologicalSorter(children).static_order())
    except CycleError:
        raise InputError(
            "the nested scheme cannot encode a graph with a cycle; the digest scheme can"
        ) from None
