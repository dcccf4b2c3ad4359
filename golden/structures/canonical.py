"""A structure's fingerprint: a hash that ignores how its nodes are numbered and its edges listed.

Fingerprints seed bits of every digest, so the bytes hashed here must never change.
"""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import blake2b

from thinwire.golden.structures.parts import Edge, Head, Role


def fingerprint(heads: Sequence[Head], edges: Sequence[Edge]) -> bytes:
    """Hash a structure whose edges are listed from the root outwards."""
    text = spell_subtrees(heads, edges)[0] if len(edges) < len(heads) else _graph(heads, edges)
    return blake2b(text.encode(), digest_size=16).digest()


def spell_head(head: Head) -> str:
    if isinstance(head, str):
        return f"{len(head)}:{head}"
    return "_" if head is None else f"<{head.fingerprint.hex()}>"


def spell_role(role: Role) -> str:
    return f"={len(role)}:{role}" if isinstance(role, str) else f"@{role or 0};"


def spell_subtrees(heads: Sequence[Head], edges: Sequence[Edge]) -> list[str]:
    """Spell each node of a tree as its head and its sorted edges, hashed if it is an inner node."""
    names = list(map(spell_head, heads))
    below: dict[int, list[str]] = defaultdict(list)
    for parent, role, child in reversed(edges):
        if child in below:
            spelled = names[child] + "".join(sorted(below[child]))
            names[child] = "#" + blake2b(spelled.encode(), digest_size=16).hexdigest()
        below[parent].append(spell_role(role) + names[child])
    names[0] += "".join(sorted(below[0]))
    return names


def _graph(heads: Sequence[Head], edges: Sequence[Edge]) -> str:
    """Spell every node and edge, with colours for node numbers. A shared node is one node, not two."""
    names = list(map(spell_head, heads))
    names[0] = "root" + names[0]
    colours = _refine(names, edges)
    nodes = sorted(f"[{colour}]{name}" for colour, name in zip(colours, names, strict=True))
    links = sorted(f"({colours[parent]},{colours[child]}){spell_role(role)}" for parent, role, child in edges)
    return "graph" + "".join(nodes + links)


def _refine(names: Sequence[str], edges: Sequence[Edge]) -> list[int]:
    """Colour refinement: split nodes of one colour while their parents or children differ in colour.

    The largest part of a split keeps its colour and is not looked at again, as in Hopcroft's algorithm,
    so a long chain costs `edges * log(nodes)` steps and not `edges * nodes`.
    """
    neighbours: list[list[tuple[str, int]]] = [[] for _ in names]
    for parent, role, child in edges:
        neighbours[parent].append((">" + spell_role(role), child))
        neighbours[child].append(("<" + spell_role(role), parent))
    palette = {name: colour for colour, name in enumerate(sorted(set(names)))}
    colours = [palette[name] for name in names]
    cells: list[set[int]] = [set() for _ in palette]
    for node, colour in enumerate(colours):
        cells[colour].add(node)

    changed = list(range(len(names)))
    while changed:
        heard: dict[int, list[tuple[str, int]]] = defaultdict(list)
        for node in changed:
            for label, other in neighbours[node]:
                heard[other].append((label, colours[node]))
        splits: dict[int, dict[tuple[tuple[str, int], ...], set[int]]] = defaultdict(dict)
        for node, news in heard.items():
            splits[colours[node]].setdefault(tuple(sorted(news)), set()).add(node)
        changed = []
        for colour, split in sorted(splits.items()):
            parts = [split[key] for key in sorted(split)]
            cells[colour].difference_update(*parts)
            cells[colour], *others = sorted([cells[colour], *parts], key=len, reverse=True)
            for part in filter(None, others):
                for node in part:
                    colours[node] = len(cells)
                cells.append(part)
                changed.extend(part)
    return colours
