"""Structures: what thinwire encodes, and their two native spellings, call syntax and Python objects."""

from thinwire.golden.structures.objects import as_structure
from thinwire.golden.structures.parser import parse
from thinwire.golden.structures.parts import (
    MAX_DEPTH,
    MAX_SIZE,
    Edge,
    Head,
    Leaf,
    LeafName,
    Link,
    ParseError,
    Role,
)
from thinwire.golden.structures.structure import Structure

__all__ = [
    "MAX_DEPTH",
    "MAX_SIZE",
    "Edge",
    "Head",
    "Leaf",
    "LeafName",
    "Link",
    "ParseError",
    "Role",
    "Structure",
    "as_structure",
    "parse",
]
