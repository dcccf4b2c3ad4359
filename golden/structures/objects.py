"""Turns Python tuples, lists, sets and dicts into structures."""

import json
from collections.abc import Iterable, Mapping, Set
from itertools import repeat
from numbers import Integral, Real

import numpy as np

from thinwire.golden.errors import InputError
from thinwire.golden.structures.parser import parse
from thinwire.golden.structures.parts import MAX_DEPTH, MAX_SIZE, TOO_DEEP, TOO_LARGE, Edge, Head, Leaf, Role
from thinwire.golden.structures.structure import Structure


def as_structure(value: object) -> Structure:
    """Take a structure as it is, parse a string, and convert anything else with `from_object`."""
    if isinstance(value, Structure):
        return value
    return parse(value) if isinstance(value, str) else from_object(value)


def from_object(value: object) -> Structure:
    """Convert a tuple (a call, head first), list (ordered), set (unordered) or dict (roles).

    A string is one symbol, and numbers, booleans and None are spelled as in JSON. Only values count: an
    object that is used twice is copied, and copying stops at the size limit.
    """
    heads: list[Head] = []
    edges: list[Edge] = []
    path: list[object] = []
    todo: list[tuple[int, Role, object, int]] = [(-1, None, value, 0)]
    while todo:
        parent, role, value, depth = todo.pop()
        node = len(heads)
        if depth:
            edges.append((parent, role, node))
        if isinstance(value, str):
            heads.append(str.__str__(value))
            continue
        size = 0
        if isinstance(value, Structure):
            heads += value.heads
            edges += [(node + above, role, node + below) for above, role, below in value.edges]
        elif isinstance(value, (tuple, list, Mapping, Set)):
            size = len(value) - isinstance(value, tuple)
        else:
            heads.append(value if isinstance(value, Leaf) else _symbol(value))
        if len(edges) + len(todo) + size > MAX_SIZE or depth > MAX_DEPTH:
            if len(set(map(id, path))) < len(path):
                raise InputError("a list or dict contains itself; write a cycle as #1=f(#1#)")
            raise InputError(TOO_DEEP if depth > MAX_DEPTH else TOO_LARGE)
        if len(heads) == node:
            head, children = _open(value)
            heads.append(head)
            path[depth:] = [value]
            todo += reversed([(node, role, child, depth + 1) for role, child in children])
    return Structure(heads, edges)


def _open(value: object) -> tuple[Head, Iterable[tuple[Role, object]]]:
    """A container's head, and its children with their roles."""
    if isinstance(value, Mapping):
        return None, ((_symbol(key), child) for key, child in value.items())
    if isinstance(value, Set):
        return None, zip(repeat(None), value)
    assert isinstance(value, (tuple, list))
    if isinstance(value, list) or not value:
        return None, enumerate(value, 1)
    return value[0] if isinstance(value[0], Leaf) else _symbol(value[0]), enumerate(value[1:], 1)


def _symbol(value: object) -> str:
    if isinstance(value, str):
        return str.__str__(value)
    if value is None or isinstance(value, (bool, np.bool_)):
        return json.dumps(None if value is None else bool(value))
    if isinstance(value, Real):
        try:
            number = int(value) if isinstance(value, Integral) else float(value)
            # JSON has one kind of number, and its writers disagree on whether to spell 1 as 1.0.
            return json.dumps(int(number) if abs(number) < 2**53 and number % 1 == 0 else number)
        except (ValueError, OverflowError):
            raise InputError("a number is too long to be a symbol") from None
    raise InputError(f"a {type(value).__name__} cannot be a symbol, a role or the head of a tuple")
