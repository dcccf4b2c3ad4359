"""Amaranth gateware: the cores, the link and the accelerator."""

from importlib import import_module
from typing import Any

# Each name is imported when it is first used. The simulator's cache follows import statements, so a core
# imported here would be part of every design.
_HOMES = {
    "Accelerator": "accelerator",
    "Engine": "cores.engine",
    "Overlap": "cores.counts",
    "Popcount": "cores.counts",
    "Search": "search.search",
    "Thinner": "cores.thinner",
}
__all__ = [*_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
