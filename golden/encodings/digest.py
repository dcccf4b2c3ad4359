"""The default encoding, made for search and decoding. A structure's digest is the OR of

- the atom of each head;
- for each edge, a chunk: its parent's, role's and child's atoms, shifted apart and thinned to m/2 ones;
- 32 ones drawn from its fingerprint, so that no two structures share a vector.

Nothing is thinned twice, so deep parts count as much as shallow ones. Thinning a full vector afterwards
could not bring information back, so a large structure is budgeted beforehand: it keeps only the first ones
of each atom, and thins each chunk further on the same run. Its parts are subsets of the full ones.
"""

from functools import lru_cache
from typing import NamedTuple

from thinwire.golden.codes.space import Space
from thinwire.golden.encodings.plan import Plan
from thinwire.golden.errors import InputError
from thinwire.golden.structures import Head, Role, Structure
from thinwire.golden.thinning.choice import choose_k
from thinwire.golden.thinning.requests import ByShifts

SEAL_ONES = 32


class Budget(NamedTuple):
    """How much of each part a digest keeps."""

    atom_ones: int
    thinning: ByShifts


def plan_digest(plan: Plan, structure: Structure) -> int:
    space, heads = plan.space, structure.heads
    symbols = dict.fromkeys(head for head in heads if head is not None)
    edges = dict.fromkeys((heads[parent], role, heads[child]) for parent, role, child in structure.edges)
    kept = budget(space, 2 * len(symbols) + len(edges))

    # Each atom follows its first chunk, while the chip still holds it.
    parts: dict[int, None] = {}
    for parent, role, child in edges:
        parts[plan_chunk(plan, parent, role, child, kept.thinning)] = None
        if child is not None:
            parts[plan.symbol(child, kept.atom_ones)] = None
    if heads[0] is not None:
        parts[plan.symbol(heads[0], kept.atom_ones)] = None
    parts[plan.atom(structure.fingerprint, b"seal", min(SEAL_ONES, space.n // 16 + 1))] = None
    return plan.superpose(list(parts))


def plan_chunk(plan: Plan, parent: Head, role: Role, child: Head, thinning: ByShifts) -> int:
    m = plan.space.m
    atoms = plan.symbol(parent, m), plan.role(role), plan.symbol(child, m)
    return plan.add(thinning, plan.superpose(atoms, _places(plan.space)))


@lru_cache(maxsize=16)
def _places(space: Space) -> tuple[int, ...]:
    """The shifts of parent, role and child. None is 0, or the chunk would vanish under the atoms."""
    shifts = space.schedule.positions(1)[:3]
    if len(shifts) < 3:
        raise InputError(f"the digest scheme needs n of at least 64, not {space.n}")
    return shifts


@lru_cache(maxsize=4096)
def budget(space: Space, halves: int) -> Budget:
    """The budget for parts that would draw `halves` times m/2 ones. It holds them to 1.4 n."""
    n, m = space.n, space.m
    atom_ones = min(m, 28 * n // (10 * max(halves, 1)))
    if atom_ones < min(m, 2):
        raise InputError(f"a structure of about {halves // 3:,} distinct parts needs a larger n than {n:,}")
    # A chunk always has three components, so its K is known without counting, and is the same for all.
    superposed = n - (n - m) ** 3 // n**2
    k = choose_k(n, superposed, superposed, max(1, atom_ones // 2), False)
    most = n - 2 * space.schedule.margin
    return Budget(atom_ones, ByShifts("subtractive", space.schedule.runs(1, min(k, most))))
