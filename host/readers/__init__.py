"""Reads structures from files, and queries from text, in every format that thinwire knows."""

from thinwire.readers.files import ReadWarning, SkippedWarning, read, read_all
from thinwire.readers.formats import FORMATS, parse

__all__ = ["FORMATS", "ReadWarning", "SkippedWarning", "parse", "read", "read_all"]
