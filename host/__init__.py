"""Context-Dependent Thinning of sparse binary hypervectors, in gateware and in NumPy."""

from thinwire.driver.associative import Willshaw
from thinwire.driver.backend import Stats
from thinwire.driver.chunks import Chunks, Retrieved
from thinwire.driver.device import Device
from thinwire.driver.similarity import similarity
from thinwire.driver.targets import connect
from thinwire.golden.codes.grading import bundle
from thinwire.golden.codes.space import Space
from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.decoding.decoder import Decoded
from thinwire.golden.errors import Error, InputError, TargetError, ThinningError, ToolError
from thinwire.golden.structures import ParseError, Structure
from thinwire.indexes.index import Hit, Index
from thinwire.readers import ReadWarning, SkippedWarning, parse, read

__all__ = [
    "Chunks",
    "Decoded",
    "Device",
    "Error",
    "Hit",
    "Index",
    "InputError",
    "ParseError",
    "ReadWarning",
    "Retrieved",
    "SkippedWarning",
    "Space",
    "Stats",
    "Structure",
    "TargetError",
    "ThinningError",
    "ToolError",
    "Vectors",
    "Willshaw",
    "bundle",
    "connect",
    "parse",
    "read",
    "similarity",
]
