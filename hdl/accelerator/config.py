"""One build of the accelerator."""

from dataclasses import dataclass

from thinwire.golden.checks import whole
from thinwire.golden.errors import InputError
from thinwire.golden.machine import isa
from thinwire.hdl.engine.geometry import Geometry


@dataclass(frozen=True, kw_only=True)
class Config(Geometry):
    """An engine's geometry, and the sizes of what surrounds it. They change no bit of any result."""

    name: str
    items: int
    """The most items that one search ranks."""
    hits: int = 1
    """The hits that a search finds in one round over the items."""
    serial: bool = False
    """Score bit by bit, in little logic and without multipliers."""
    buffer: int = 4096
    """The bytes of programs that may be waiting."""

    def __post_init__(self) -> None:
        super().__post_init__()
        whole("lane", self.lane, 8)
        whole("items", self.items, self.lane, isa.MAX_ITEMS)
        whole("hits", self.hits, 1)
        if self.items % self.lane:
            raise InputError(f"items must be a multiple of lane, {self.lane}, not {self.items}")
        if len(self.name.encode()) > isa.NAME_BYTES:
            raise InputError(f"name must fit {isa.NAME_BYTES} bytes, and {self.name!r} does not")

    def limits(self, clock: float) -> isa.Limits:
        return isa.Limits(
            self.max_n, self.width, self.lane, self.copies, self.words, self.items, round(clock), self.workers
        )


SIM = Config(
    name="sim",
    max_n=131_072,
    width=256,
    lane=64,
    words=83_968,
    levels=5,
    depth=0,
    items=4096,
    hits=8,
    buffer=65_536,
)
"""The `sim` target: sized for a PC, and with no more registers than it takes to be right."""
