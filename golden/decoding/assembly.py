"""From edges between heads to the structures that they may be, the likeliest first."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, combinations, zip_longest
from typing import NamedTuple, TypeVar

from thinwire.golden.decoding.evidence import Evidence, alone
from thinwire.golden.decoding.probes import Part
from thinwire.golden.encodings.addresses import address
from thinwire.golden.encodings.digest import mark_ones, plan_mark
from thinwire.golden.errors import InputError
from thinwire.golden.structures import Head, Link, Role, Structure

Item = TypeVar("Item")

_DOUBTS, _CHANGES = 12, 3
"""Of the so many most doubtful parts, up to so many are taken the other way at once."""
_CLEAR = 4
"""The ones of its own that put a part beyond doubt."""


class _Node(NamedTuple):
    above: bytes
    role: Role
    head: Head
    twin: int = 0


class Assembly:
    """The candidates that the evidence so far allows."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._needed = evidence, evidence.needed()
        self._nodes = _walk(evidence)

    def candidates(self) -> Iterator[Structure]:
        return filter(None, chain.from_iterable(zip_longest(self._marked_trees(), self._plain_graphs())))

    def sure_links(self) -> list[Link]:
        """The edges whose chunk or mark has ones that neither chance nor another edge can account for."""
        evidence, nodes = self._evidence, self._nodes
        cover = evidence.cover(self._needed.values())
        links = evidence.bound(evidence.sure(self._needed, cover), cover)
        cover = evidence.cover([*self._needed.values(), *nodes.values()])
        heads = {address(*node): node.head for node in nodes}
        links += [
            (heads[node.above], node.role, node.head) for node in evidence.sure(nodes, cover) if node.above
        ]
        known = {None, *evidence.symbols}
        return [link for link in dict.fromkeys(links) if {link[0], link[2]} <= known]

    def _marked_trees(self) -> Iterator[Structure]:
        """Trees that repeat a head: each node is found from its parent, by its mark."""
        nodes = self._nodes
        cover = self._evidence.cover([*self._needed.values(), *nodes.values()])
        # A false mark is made of other parts' ones. A node's descendants vouch for it too.
        support: Counter[bytes] = Counter()
        for node, part in reversed(nodes.items()):
            support[address(*node)] += alone(part, cover) - part.missing
            support[node.above] += max(0, support[address(*node)])
        own = {node: support[address(*node)] for node in nodes}
        dropped = {node for node in nodes if own[node] <= 0}
        doubts = sorted(
            (node for node in nodes if -_CLEAR < own[node] < _CLEAR), key=lambda node: abs(own[node])
        )
        for changes in _changes(doubts):
            left_out = dropped ^ changes
            yield from _trees([node for node in nodes if node not in left_out])

    def _plain_graphs(self) -> Iterator[Structure]:
        """Trees and graphs in which no head repeats, so that the edges say everything but the root."""
        evidence, needed = self._evidence, self._needed
        if not needed:
            yield from (Structure([head]) for head in evidence.heads[:-3:-1])
        if len(self._nodes) > len(evidence.heads):
            return
        cover = evidence.cover(evidence.links.values())
        own = {link: alone(part, cover) - part.missing for link, part in evidence.links.items()}
        doubts = [link for link in own if own[link] < _CLEAR or link not in needed]
        doubts.sort(key=lambda link: (link not in needed, -own[link]))
        for changes in _changes(doubts):
            yield from _rooted([link for link in evidence.links if (link in needed) != (link in changes)])


def _walk(evidence: Evidence) -> dict[_Node, Part]:
    probes, m = evidence.probes, evidence.probes.space.m
    below: dict[Head, list[tuple[Role, Head]]] = defaultdict(list)
    for parent, role, child in evidence.links:
        below[parent].append((role, child))
    nodes: dict[_Node, Part] = {}
    ones = mark_ones(probes.space, m)
    maybe = [_Node(b"", None, head) for head in below] if ones else []
    while maybe:
        found = probes.contained(maybe, lambda plan, node: plan_mark(plan, address(*node), m), ones)
        nodes.update(found)
        maybe = [node._replace(twin=node.twin + 1) for node in found if node.above]
        for node in found:
            above = address(*node)
            maybe += [_Node(above, *edge) for edge in below[node.head]]
            if len(maybe) >= probes.work:
                break
    return nodes


def _trees(nodes: Sequence[_Node]) -> Iterator[Structure]:
    """The tree under each root, of nodes that follow their parents."""
    for root in (node for node in nodes if not node.above):
        numbers, heads, edges = {address(*root): 0}, [root.head], []
        for node in nodes:
            if node.above in numbers:
                edges.append((numbers[node.above], node.role, len(heads)))
                numbers[address(*node)] = len(heads)
                heads.append(node.head)
        with suppress(InputError):
            yield Structure(heads, edges)


def _rooted(links: Sequence[Link]) -> Iterator[Structure]:
    heads = list(dict.fromkeys(head for parent, _, child in links for head in (parent, child)))
    children = {child for _, _, child in links}
    for root in [head for head in heads if head not in children][:1] or heads:
        numbers = {head: number for number, head in enumerate(dict.fromkeys([root, *heads]))}
        with suppress(InputError):
            yield Structure(
                numbers, [(numbers[parent], role, numbers[child]) for parent, role, child in links]
            )


def _changes(doubts: Sequence[Item]) -> Iterator[set[Item]]:
    for count in range(_CHANGES + 1):
        yield from map(set, combinations(doubts[:_DOUBTS], count))
