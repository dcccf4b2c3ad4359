"""Hashes the source of a module and of all it imports from this package, without importing any of it."""

import hashlib
import re
from collections.abc import Iterator
from importlib.util import find_spec, resolve_name
from pathlib import Path

IMPORT = re.compile(r"^[ \t]*(?:from (\S+) import (\([^)]*\)|.*)|import (thinwire\S*))", re.MULTILINE)


def locate(module: str) -> Path | None:
    """The file of a module in one of the package's parts, such as `thinwire.hdl`, if there is one."""
    names = module.split(".")
    if names[0] != "thinwire" or len(names) < 2:
        return None
    part = find_spec(".".join(names[:2]))
    if part is None or part.origin is None:
        return None
    path = Path(part.origin).parent.joinpath(*names[2:])
    return next((file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()), None)


def imports(source: str, package: str) -> Iterator[str]:
    """The names in `source`'s import statements, any of which may be a module."""
    for origin, names, plain in IMPORT.findall(re.sub(r"#.*", "", source)):
        module = plain or resolve_name(origin, package)
        yield module
        yield from (f"{module}.{name}" for name in re.findall(r"\w+", names))


def closure(*modules: str) -> dict[str, bytes]:
    """The source of `modules`, and of every module of the package that they import, directly or not."""
    found: dict[str, bytes] = {}
    pending, seen = set(modules), set()
    while pending:
        seen.add(module := pending.pop())
        if file := locate(module):
            found[module] = file.read_bytes()
            package = module if file.stem == "__init__" else module.rpartition(".")[0]
            pending |= set(imports(found[module].decode(), package)) - seen
    return found


def digest(*modules: str) -> str:
    """A hash that changes whenever the code behind `modules` does."""
    return hashlib.sha256(repr(sorted(closure(*modules).items())).encode()).hexdigest()
