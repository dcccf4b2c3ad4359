"""Graphs in PENMAN notation, parsed by the `penman` library."""

import re
from collections.abc import Iterator
from typing import Any

from thinwire.golden.structures import MAX_SIZE, Edge, Head, ParseError, Structure
from thinwire.golden.structures.parts import TOO_DEEP, TOO_LARGE
from thinwire.readers.brackets import Brackets
from thinwire.readers.entries import Entry, Request, refusal
from thinwire.readers.sexpr import OUTSIDE, UNCLOSED, unquote

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_BRACKETS = Brackets(comment=r'(?<![^\s()"])#.*+', string=_STRING)
_ID = re.compile(r"::id +(\S+)")
_ALIGNMENT = re.compile(r'~[^"~]*$')


def entries(text: str, request: Request) -> Iterator[Entry]:
    """Each graph, with the comment lines above it, which give its ID and its sentence."""
    for start, end in _BRACKETS.spans(text):
        if text[start] != "(":
            yield Entry(start, text[start:end], refusal(OUTSIDE), numbered=False)
            continue
        first = start
        while text[first - 1 : first] == "\n":
            above = text.rfind("\n", 0, first - 1) + 1
            if not text[above:first].lstrip().startswith("#"):
                break
            first = above
        named = _ID.search(text, first, start)
        yield Entry(first, text[first:end], parse, named[1] if named else None)


def parse(text: str) -> Structure:
    import penman

    start = _BRACKETS.skip(text, 0)
    if not text.startswith("(", start):
        raise ParseError.at("expected a graph, such as (w / want :ARG0 (b / boy))", text, start)
    end = _BRACKETS.end(text, start, set())
    if end is not None and (rest := _BRACKETS.skip(text, end)) < len(text):
        raise ParseError.at("expected the end of the graph", text, rest)
    graph = text[start:end]
    if graph.count(":") > MAX_SIZE and re.sub(_STRING, "", graph).count(":") > MAX_SIZE:
        raise ParseError.at(TOO_LARGE, text, start)
    try:
        # Given lines, the library does not also break them at form feeds and the like.
        tree = next(penman.iterparse(graph.split("\n")))
    except RecursionError:
        raise ParseError.at(TOO_DEEP, text, start) from None
    except penman.DecodeError as error:
        if end is None:
            raise ParseError.at(UNCLOSED, text, start) from None
        above = sum(len(line) + 1 for line in graph.split("\n")[: error.lineno - 1])
        raise ParseError.at(f"not PENMAN: {error.message}", text, start + above + error.offset) from None
    try:
        return _structure(tree.node)
    except _Fault as fault:
        reason, pattern = fault.args
        places = [found.start() for found in re.finditer(pattern, graph)]
        raise ParseError.at(reason, text, start + max(places, default=0)) from None


class _Fault(Exception):
    """A reason, and a pattern that finds its place, which the library's tree does not record."""


def _structure(top: tuple[str, list[tuple[str, Any]]]) -> Structure:
    """Concepts become heads, variables disappear, and an inverse role becomes its edge turned round."""
    from penman.models.amr import model

    nodes = [top]
    for _, branches in nodes:
        nodes += [target for _, target in branches if isinstance(target, tuple)]
    numbers: dict[str, int] = {}
    for variable, _ in nodes:
        if variable is None:
            raise _Fault("a node has no variable", r"\(\s*\)")
        if variable in numbers:
            raise _Fault(f"variable {variable} is defined twice", rf"\(\s*{re.escape(variable)}[\s/):]")
        numbers[variable] = len(numbers)

    heads: list[Head] = [None] * len(nodes)
    edges: list[Edge] = []
    for node, (_, branches) in enumerate(nodes):
        for written, target in branches:
            if target is None:
                raise _Fault(f"nothing follows {written}", rf"{re.escape(written)}\s*[:)]")
            role = _ALIGNMENT.sub("", written)
            target = target[0] if isinstance(target, tuple) else _ALIGNMENT.sub("", target)
            if role != "/" and target in numbers:
                if model.is_role_inverted(role):
                    edges.append((numbers[target], role[1:].removesuffix("-of"), node))
                else:
                    edges.append((node, role[1:], numbers[target]))
                continue
            symbol = unquote(target) if target.startswith('"') else target
            if role == "/":
                heads[node] = symbol
            else:
                edges.append((node, role[1:], len(heads)))
                heads.append(symbol)
    return Structure(heads, edges + [(0, None, node) for node in _cut_off(len(heads), edges)])


def _cut_off(nodes: int, edges: list[Edge]) -> list[int]:
    """The nodes to hang from the top so that it reaches all: those with no parent, then any still left."""
    below: list[list[int]] = [[] for _ in range(nodes)]
    for parent, _, child in edges:
        below[parent].append(child)
    orphans = set(range(1, nodes)).difference(*below)
    reached = {0, *orphans}
    queue = list(reached)
    for node in queue:
        fresh = set(below[node]) - reached
        reached |= fresh
        queue += fresh
    return [node for node in range(nodes) if node in orphans or node not in reached]
