"""A compiled design, running."""

import ctypes
import hashlib
import json
import os
import weakref
from collections.abc import Callable
from contextlib import ExitStack
from ctypes import c_bool, c_char_p, c_double, c_size_t, c_uint64, c_void_p
from typing import Any, NamedTuple, Self

from thinwire.golden.errors import InputError, TargetError
from thinwire.sim.compiler import cache
from thinwire.sim.design import NOMINAL_CLOCK, Design

# The most cycles in one call to C++. Between calls Python sees Ctrl-C, and writes the waveform out.
SLICE = 8192
# The result and argument types of the functions in glue.cpp.
FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "sim_about": (c_char_p,),
    "sim_create": (c_void_p, c_uint64),
    "sim_destroy": (None, c_void_p),
    "sim_port": (c_void_p, c_void_p, c_size_t),
    "sim_cycles": (ctypes.POINTER(c_uint64), c_void_p),
    "sim_looping": (c_bool, c_void_p),
    "sim_run": (None, c_void_p, c_uint64),
    "sim_waveform": (c_char_p, c_void_p),
    "pipe_on_streams": (c_void_p, c_void_p, c_void_p),
    "pipe_on_uart": (c_void_p, c_void_p, c_void_p, c_double),
    "pipe_destroy": (None, c_void_p),
    "pipe_run": (c_bool, c_void_p, c_uint64),
    "pipe_count": (c_size_t, c_void_p),
    "pipe_bytes": (c_void_p, c_void_p),
    "pipe_write": (None, c_void_p, c_char_p, c_size_t),
}

Waveform = str | os.PathLike[str] | None


class Port(NamedTuple):
    number: int
    is_input: bool
    width: int


class Recipe(NamedTuple):
    """A design that is slow to describe, and an `identity` that changes whenever the design would."""

    identity: str
    describe: Callable[[], Design]


class Simulation:
    """Compiles `design`, unless it is in the cache, and runs it from its initial state with all inputs low.

    `design` is an Amaranth component, a `Design` or a `Recipe`. `clock` is in hertz, and by default is the
    design's note of that name, or else 100 MHz. `waveform` is a VCD file to write.

    `sim[port] = value` drives an input and `sim.tick()` runs a cycle. `sim[port]` is then the value that the
    cycle's rising edge found, so `valid` and `ready` together mean that a transfer has just happened.
    """

    def __init__(self, design: Any, *, clock: float | None = None, waveform: Waveform = None) -> None:
        if not isinstance(design, Recipe):
            text = design if isinstance(design, Design) else Design.of(design)
            design = Recipe(hashlib.sha256(f"{text!r}{text.text}".encode()).hexdigest(), lambda: text)
        self.library = cache.load(*design, waveform=waveform is not None)
        for name, (result, *arguments) in FUNCTIONS.items():
            function = getattr(self.library, name)
            function.restype, function.argtypes = result, arguments
        about = json.loads(self.library.sim_about())
        self.ports = {name: Port(number, *shape) for number, (name, *shape) in enumerate(about["ports"])}
        self.notes: dict[str, float] = about["notes"]
        self.one_pass: bool = about["one_pass"]
        self.clock = self.notes.get("clock", NOMINAL_CLOCK) if clock is None else clock
        if not self.clock > 0:
            raise InputError(f"the clock must be above 0 Hz, not {self.clock}")
        self.cycles = 0

        self.resources = ExitStack()
        self._release = weakref.finalize(self, self.resources.close)
        self._vcd = None if waveform is None else self.resources.enter_context(open(waveform, "wb"))  # noqa: SIM115
        self._handle: int = self.library.sim_create(round(0.5e12 / self.clock))
        self.resources.callback(self.library.sim_destroy, self._handle)

    def require_open(self) -> None:
        if not self._release.alive:
            raise TargetError("the simulation is closed")

    @property
    def handle(self) -> int:
        """The C++ object."""
        self.require_open()
        return self._handle

    def address(self, name: str) -> int:
        """Where the bits of a port lie in memory."""
        if name not in self.ports:
            raise InputError(f"the design has no port {name}, only {', '.join(self.ports)}")
        return int(self.library.sim_port(self.handle, self.ports[name].number))

    def __getitem__(self, name: str) -> int:
        return int.from_bytes(ctypes.string_at(self.address(name), -(-self.ports[name].width // 8)), "little")

    def __setitem__(self, name: str, value: int) -> None:
        address, port = self.address(name), self.ports[name]
        if not port.is_input:
            raise InputError(f"port {name} is an output")
        if not 0 <= value < 1 << port.width:
            raise InputError(f"{value} does not fit the {port.width}-bit port {name}")
        size = -(-port.width // 8)
        ctypes.memmove(address, int(value).to_bytes(size, "little"), size)

    def tick(self, cycles: int = 1) -> None:
        """Run the clock, with the inputs held."""
        for done in range(0, cycles, SLICE):
            self.library.sim_run(self.handle, min(SLICE, cycles - done))
            self.catch_up()

    def catch_up(self, skipped: int = 0) -> None:
        """Account for what C++ has just run, and for `skipped` more cycles in which nothing could change."""
        counter = self.library.sim_cycles(self.handle)
        self.cycles = counter[0] = counter[0] + skipped
        if self._vcd:
            self._vcd.write(self.library.sim_waveform(self.handle))
        if self.library.sim_looping(self.handle):
            raise TargetError("the design has a combinational loop that never settles")

    def close(self) -> None:
        """Finish the waveform and free the design."""
        self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
