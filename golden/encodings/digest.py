"""The default encoding, made for search and decoding. A structure's digest is the OR of

- the atom of each head;
- for each edge, a chunk: its role and child, thinned in the context of themselves and of the parent;
- in a tree that repeats a head, a mark for each node, which tells the places of that head apart;
- a seal drawn from its fingerprint, so that no two structures share a vector.

Nothing is thinned twice, so deep parts count as much as shallow ones. A part's weight is its number of ones.
A lighter atom is the first ones of the full one, and a lighter chunk is thinned further on the same run, so
the same part always overlaps itself. Thinning a full vector afterwards could not bring information back, so
a large structure is budgeted beforehand, by making all its parts lighter.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from thinwire.golden.codes.space import Space
from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.encodings.addresses import addresses
from thinwire.golden.encodings.plan import Plan, Superpose
from thinwire.golden.errors import InputError
from thinwire.golden.structures import Head, Link, Structure
from thinwire.golden.thinning.choice import choose_k
from thinwire.golden.thinning.requests import ByShifts


class Weight(IntEnum):
    """The ones of a part, in thirtieths of m."""

    ROOT = 36
    """The top head of a tree with no asides. In other structures it is only where the writer began."""
    HEAD = 30
    ASIDE = 20
    """The head of a bracket that is only an unordered member, such as a relative clause."""
    FIELD = 24
    """A named role in a bracket with no head, whose fields are all that it says."""
    ARGUMENT = 12
    """An edge that tells one argument from another, or leads to an argument of a `ROOT`."""
    SLIGHT = 6
    """Any other edge to an only argument, one to an unordered member, or one from an aside."""

    @cache
    def ones(self, full: int) -> int:
        return max(1, full * self // Weight.HEAD)


class Places(NamedTuple):
    """The shifts that keep a chunk's components apart, and the chunk from under its child's atom."""

    role: int
    parent: int
    chunk: int


def plan_digest(plan: Plan, structure: Structure) -> int:
    heads, links = _weigh(structure)
    marked = structure.is_tree and len(set(structure.heads)) < len(structure.heads)
    full = _budget(plan.space, heads, links.values(), len(structure.heads) * marked)

    # Each atom follows its first chunk, while the chip still holds it.
    shifts: dict[int, int] = {}
    of_chunks = places(plan.space).chunk if links else 0
    for link, weight in links.items():
        shifts[plan_chunk(plan, link, weight.ones(full))] = of_chunks
        if (child := link[2]) in heads:
            shifts[_plan_head(plan, child, heads.pop(child), full)] = 0
    shifts.update((_plan_head(plan, head, weight, full), 0) for head, weight in heads.items())
    if marked and mark_ones(plan.space, full):
        shifts.update((plan_mark(plan, address, full), 0) for address in addresses(structure))
    shifts[plan_seal(plan, structure)] = 0
    return plan.superpose(list(shifts), list(shifts.values()))


def plan_chunk(plan: Plan, link: Link, ones: int, *, orphan: bool = False) -> int:
    """An edge's chunk, before its shift into place. Half of the parent's atom thins it, and adds no one.

    So a filler in the same role under another head still shares most of the chunk. An `orphan` lacks the
    parent's thinning, so it holds every one that the chunk could have under any parent.
    """
    (parent, role, child), m = link, plan.space.m
    half = max(1, m // 2)
    with_role, with_parent, thinning = _chunk(plan.space, _ones(child, m), _ones(parent, half), ones)
    z = plan.add(with_role, plan.symbol(child, m), plan.role(role))
    return plan.add(thinning, z, z if orphan else plan.add(with_parent, z, plan.symbol(parent, half)))


@lru_cache(maxsize=4096)
def _chunk(space: Space, child: int, parent: int, ones: int) -> tuple[Superpose, Superpose, ByShifts]:
    """A chunk's operations. Its components' ones are known, so K needs no counting."""
    z, shift = _union(space.n, space.m, child), places(space)
    thinning = _thinning(space, z, _union(space.n, z, parent), ones)
    return Superpose((0, shift.role)), Superpose((0, shift.parent)), thinning


def plan_mark(plan: Plan, address: bytes, full: int) -> int:
    return plan.atom(address, b"mark", mark_ones(plan.space, full))


def plan_seal(plan: Plan, structure: Structure) -> int:
    return plan.atom(structure.fingerprint, b"seal", seal_ones(plan.space))


def mark_ones(space: Space, full: int) -> int:
    return min(8, space.m // 3) * full // space.m


def seal_ones(space: Space) -> int:
    return min(max(32, space.m // 2), space.n // 16 + 1)


@lru_cache(maxsize=16)
def places(space: Space) -> Places:
    shifts = space.schedule.positions(1)[:3]
    if len(shifts) < 3:
        raise InputError(f"the digest scheme needs n of at least 64, not {space.n}")
    return Places(*shifts)


def _weigh(structure: Structure) -> tuple[dict[Head, Weight], dict[Link, Weight]]:
    """The distinct heads and edges. One that occurs several times takes its greatest weight."""
    arguments = Counter(parent for parent, role, _ in structure.edges if role is not None)
    asides = set(arguments) - {0} - {child for _, role, child in structure.edges if role is not None}
    heads = {structure.heads[node]: Weight.ASIDE for node in asides}
    heads.update((head, Weight.HEAD) for node, head in enumerate(structure.heads) if node not in asides)
    if rooted := structure.is_tree and not asides and arguments[0] > 0:
        heads[structure.heads[0]] = Weight.ROOT
    heads.pop(None, None)
    links: dict[Link, Weight] = {}
    for parent, role, child in structure.edges:
        link = structure.heads[parent], role, structure.heads[child]
        if link[0] is None and isinstance(role, str):
            links[link] = Weight.FIELD
        elif role is None or parent in asides or (arguments[parent] == 1 and (parent or not rooted)):
            links.setdefault(link, Weight.SLIGHT)
        else:
            links[link] = Weight.ARGUMENT
    return heads, links


def _budget(space: Space, heads: dict[Head, Weight], links: Iterable[Weight], marks: int) -> int:
    """The ones of a full atom: m, or fewer if the parts would draw over 1.25 n, which sets 71% of n."""
    n, m = space.n, space.m
    vectors = [int(head.ones) for head in heads if isinstance(head, Vectors)]
    parts = Counter([*links, *(weight for head, weight in heads.items() if not isinstance(head, Vectors))])
    # A vector's ones never coincide with each other, so a dense one is worth more draws than it has ones.
    given = sum(ones * n // (n + 1 - ones) for ones in vectors)

    def too_many(full: int) -> bool:
        draws = sum(count * weight.ones(full) for weight, count in parts.items())
        return 4 * (draws + marks * mark_ones(space, full) + given * full // m + seal_ones(space)) > 5 * n

    full = bisect_left(range(1, m + 1), True, key=too_many) if too_many(m) else m
    if full < min(m, 2):
        count = parts.total() + len(vectors)
        raise InputError(f"a structure of {count:,} distinct heads and edges needs a larger n than {n:,}")
    return full


def _plan_head(plan: Plan, head: Head, weight: Weight, full: int) -> int:
    """A vector has no first ones, so it is thinned to fit a budget."""
    step = plan.symbol(head, weight.ones(full))
    if isinstance(head, Vectors) and full < plan.space.m and (ones := int(head.ones)) > 1:
        return plan.add(_thinning(plan.space, ones, ones, max(1, ones * full // plan.space.m)), step)
    return step


def _ones(head: Head, of_atom: int) -> int:
    return int(head.ones) if isinstance(head, Vectors) else of_atom


def _union(n: int, x: int, y: int) -> int:
    return x + y - x * y // n


def _thinning(space: Space, ones: int, context: int, target: int) -> ByShifts:
    k = choose_k(space.n, ones, context, target, False)
    return ByShifts("subtractive", space.schedule.runs(1, min(k, space.n - 2 * space.schedule.margin)))
