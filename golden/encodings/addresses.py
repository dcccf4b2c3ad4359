"""A node's address in a tree: a hash of the roles and heads on its path from the root.

Addresses seed bits of digests, so the bytes hashed here must never change.
"""

from collections import defaultdict
from hashlib import blake2b

from thinwire.golden.structures import Head, Role, Structure
from thinwire.golden.structures.canonical import spell_head, spell_role, spell_subtrees


def address(above: bytes, role: Role, head: Head, twin: int = 0) -> bytes:
    """The address below `above`, which is empty for the root. Siblings of one role and head are twins."""
    step = f"{spell_role(role)}{spell_head(head)}{twin}"
    return blake2b(above + step.encode(), digest_size=16).digest()


def addresses(tree: Structure) -> list[bytes]:
    """The address of each node. Twins are numbered in an order that depends only on what is below them."""
    heads = tree.heads
    siblings: dict[tuple[int, Role, Head], list[int]] = defaultdict(list)
    for parent, role, child in tree.edges:
        siblings[parent, role, heads[child]].append(child)
    if len(siblings) < len(tree.edges):
        subtrees = spell_subtrees(heads, tree.edges)
        for twins in siblings.values():
            twins.sort(key=subtrees.__getitem__)

    found = [address(b"", None, heads[0])] * len(heads)
    for (parent, role, head), twins in siblings.items():
        for twin, child in enumerate(twins):
            found[child] = address(found[parent], role, head, twin)
    return found
