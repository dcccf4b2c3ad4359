# amaranth: UnusedElaboratable=no
"""The table of cores, from which `export`, `build --core` and the benchmark all work."""

from argparse import ArgumentTypeError
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from inspect import Parameter, signature
from operator import index
from random import Random
from typing import Any, NamedTuple

from thinwire.golden.checks import one_of
from thinwire.golden.codes.space import Space
from thinwire.golden.errors import InputError
from thinwire.hdl.cores import traffic
from thinwire.hdl.cores.accelerator import accelerator
from thinwire.hdl.cores.counts import Overlap, Popcount
from thinwire.hdl.cores.engine import Engine
from thinwire.hdl.cores.thinner import Thinner
from thinwire.hdl.cores.traffic import Traffic
from thinwire.hdl.search.search import Search


class Core(NamedTuple):
    build: Callable[..., Any]
    """Makes the component. Its keyword parameters, of which one is `n`, are the core's `OPTIONS`."""
    summary: str
    model: str
    """The call of a device `dev` that gives the same bits. It may name the component as `{core}`."""
    traffic: Callable[[Any, Mapping[str, Any], Random, int], Traffic]
    placement: str = ""
    """Options with which nextpnr places it better."""


_BY_TIMING = "--placer-heap-timingweight 60"
"""Wirelength alone does not bring the source of a wide net to its middle. For `search` this congests."""

CORES = {
    "thinner": Core(
        Thinner,
        "thins vectors by fixed shifts",
        'dev.thin(z, mode="{core.mode}", shifts={core.shifts})',
        traffic.thinner,
        _BY_TIMING,
    ),
    "engine": Core(
        Engine,
        "thins each vector as its tuser asks",
        "dev.thin(z, mode=mode, label=label, k=k)  # or ones=ones, stop=stop; in the space of the job's n",
        traffic.engine,
    ),
    "popcount": Core(Popcount, "counts each vector's ones", "dev.overlap(z, z)", traffic.counter, _BY_TIMING),
    "overlap": Core(
        Overlap, "counts the ones that two vectors share", "dev.overlap(x, y)", traffic.counter, _BY_TIMING
    ),
    "search": Core(
        Search,
        "stores vectors, and finds the best of them for each query",
        "dev.index(items).search(queries, k=k)",
        traffic.search,
    ),
    "accelerator": Core(
        accelerator,
        "runs the host driver's programs, which come and go as bytes",
        "dev.encode(structures)  # or any other call",
        traffic.accelerator,
    ),
}


class Option(NamedTuple):
    """A keyword parameter of some cores."""

    meaning: str
    default: Any = None
    """For a core that has none of its own."""
    read: Callable[[str], Any] = int
    """Its value, from the command line."""
    write: Callable[[Any], str] = lambda number: str(index(number))
    """The reverse, for a value that the core has accepted."""


def shift_list(text: str) -> list[int]:
    try:
        return [int(shift) for shift in text.split(",")]
    except ValueError:
        raise ArgumentTypeError(f"expected whole numbers and commas, not {text!r:.40}") from None


OPTIONS = {
    "n": Option("the bits of a vector; for engine and accelerator, the most", Space.n),
    "width": Option("the bits of a word", 64),
    "mode": Option("subtractive or additive", read=str, write=str.__str__),
    "shifts": Option(
        "the shifts, as in 3,17,999",
        read=shift_list,
        write=lambda shifts: ",".join(map(str, sorted(set(map(index, shifts))))),
    ),
    "label": Option("the label whose shifts --k takes"),
    "k": Option("for thinner, the number of the label's shifts; for search, the hits of a query"),
    "depth": Option("the levels of logic between registers"),
    "levels": Option("the doublings of K in one pass"),
    "items": Option("the most vectors to store", 64),
    "lane": Option("the bits of a word that share a bank of memory"),
    "columns": Option("the items that share a scorer"),
    "mhz": Option("the clock to report to the host", 100),
}


def defaults(name: str) -> dict[str, Any]:
    """The options of a core, each with its default."""
    parameters = signature(CORES[one_of("the core", name, CORES)].build).parameters
    return {
        key: OPTIONS[key].default if p.default is Parameter.empty else p.default
        for key, p in parameters.items()
    }


@dataclass(frozen=True)
class Choice:
    """A core, with a value for each of its options. `choose` makes one."""

    name: str
    parameters: Mapping[str, Any]

    def build(self) -> Any:
        """A new component, which need not be elaborated."""
        return CORES[self.name].build(**self.parameters)

    @property
    def placement(self) -> str:
        return CORES[self.name].placement

    def traffic(self, *, seed: int = 0, packets: int = 8) -> Traffic:
        """Golden vectors, with noise in their padding and some misplaced `last`s."""
        return CORES[self.name].traffic(self.build(), self.parameters, Random(seed), packets)


def choose(name: str, **options: Any) -> Choice:
    """Check a core's options, and fill in the defaults. An option of None counts as not given."""
    known = defaults(name)
    given = {key: value for key, value in options.items() if value is not None}
    for key in given:
        if key not in known:
            raise InputError(f"{key} is not an option of {name}, which has {', '.join(known)}")
    if isinstance(given.get("shifts"), Iterator):
        given["shifts"] = list(given["shifts"])
    choice = Choice(name, {key: value for key, value in (known | given).items() if value is not None})
    choice.build()
    return choice
