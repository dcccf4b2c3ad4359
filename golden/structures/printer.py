"""Writes a structure in call syntax, so that the parser reads back an equal one."""

import json
import re
from collections import Counter
from collections.abc import Sequence

from thinwire.golden.structures.parts import Edge, Head, Leaf

_BARE = re.compile(r'(?![#@])[^][(){},="\s]+(?: [^][(){},="\s]+)*')
_WORD = re.compile(r'[^][(){},=" ][^][(){},="]*+|"(?:[^"\\]++|\\.)*+"')


def quote(symbol: str) -> str:
    """Spell one symbol, on one line, in quotes only where it needs them."""
    printable = symbol.isprintable()
    return symbol if printable and _BARE.fullmatch(symbol) else json.dumps(symbol, ensure_ascii=not printable)


def words(spelling: str) -> list[str]:
    """The symbols in what `spell` wrote, each as `quote` has it, with the labels, which no symbol equals."""
    return _WORD.findall(spelling)


def spell(heads: Sequence[Head], edges: Sequence[Edge]) -> str:
    """Spell a structure whose edges are listed from the root outwards.

    A shared node is written out at its first edge in that order, so the text nests no deeper than it must.
    """
    uses = Counter([0, *(child for _, _, child in edges)])
    labels = {node: label for label, node in enumerate((node for node in uses if uses[node] > 1), 1)}
    below: list[list[tuple[Edge, int | str]]] = [[] for _ in heads]
    written = {0}
    for edge in edges:
        parent, _, child = edge
        below[parent].append((edge, f"#{labels[child]}#" if child in written else child))
        written.add(child)

    pieces: list[str] = []
    todo: list[int | str] = [0]
    while todo:
        item = todo.pop()
        if isinstance(item, str):
            pieces.append(item)
            continue
        if item in labels:
            pieces.append(f"#{labels[item]}=")
        todo.extend(reversed(_node(heads[item], below[item])))
    return "".join(pieces)


def _node(head: Head, below: Sequence[tuple[Edge, int | str]]) -> list[int | str]:
    """One node's text, with numbers standing for the children that are still to be written."""
    name = "" if head is None else f"#<{head.fingerprint.hex()}>" if isinstance(head, Leaf) else quote(head)
    if not below:
        return [name or "[]"]
    positions = [(role, child) for (_, role, _), child in below if isinstance(role, int)]
    others = [(role, child) for (_, role, _), child in below if not isinstance(role, int)]
    braces = not positions and (not name or any(role is None for role, _ in others))
    opening, closing = "{}" if braces else "()" if name else "[]"

    items: list[int | str] = []
    last = 0
    for position, child in sorted(positions, key=lambda pair: pair[0]):
        items += [", ", "" if position == last + 1 else f"@{position}=", child]
        last = position
    for role, child in others:
        items += [", ", f"{quote(role)}=" if role is not None else "" if braces else "@=", child]
    return [name + opening, *items[1:], closing]
