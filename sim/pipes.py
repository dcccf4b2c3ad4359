"""Byte pipes into a simulated design. The design's clock runs only while the host reads."""

import ctypes
import math
from collections.abc import Callable
from typing import Any

from thinwire.golden.errors import InputError
from thinwire.sim.simulation import SLICE, Simulation, Waveform


class SimulatedPipe:
    """What the two pipes share. `simulation` gives access to the design's other ports."""

    baud: int | None = None

    def __init__(
        self, simulation: Simulation, create: Callable[..., int], ports: dict[str, int], *options: float
    ) -> None:
        self.simulation = simulation
        self._library = simulation.library
        addresses = (ctypes.c_void_p * len(ports))(*map(simulation.address, ports))
        for name, width in ports.items():
            if simulation.ports[name].width != width:
                raise InputError(f"port {name} has {simulation.ports[name].width} bits, not {width}")
        self._pipe = create(simulation.handle, addresses, *options)
        simulation.resources.callback(self._library.pipe_destroy, self._pipe)

    @property
    def cycles(self) -> int:
        """Clock cycles so far."""
        return self.simulation.cycles

    def now(self) -> float:
        """Simulated seconds so far."""
        return self.cycles / self.simulation.clock

    def write(self, data: bytes) -> None:
        """Queue `data` for the design."""
        self.simulation.require_open()
        self._library.pipe_write(self._pipe, bytes(data), len(data))

    def read(self, timeout: float) -> bytes:
        """Run until the design has sent something, or for `timeout` simulated seconds, and return it."""
        self.simulation.require_open()
        deadline = self.cycles + math.ceil(timeout * self.simulation.clock)
        while self.cycles < deadline:
            cycles = min(SLICE, deadline - self.cycles)
            at_rest = self._library.pipe_run(self._pipe, cycles)
            count = self._library.pipe_count(self._pipe)
            self.simulation.catch_up(deadline - self.cycles - cycles if at_rest and not count else 0)
            if count:
                return ctypes.string_at(self._library.pipe_bytes(self._pipe), count)
        return b""

    def close(self) -> None:
        self.simulation.close()


class StreamPipe(SimulatedPipe):
    """Drives the 8-bit streams `i` and `o` of `design` at up to a byte a cycle, at a nominal 100 MHz."""

    def __init__(self, design: Any, *, waveform: Waveform = None) -> None:
        simulation = Simulation(design, waveform=waveform)
        members = {"payload": 8, "valid": 1, "ready": 1}
        ports = {f"{stream}__{name}": width for stream in "io" for name, width in members.items()}
        super().__init__(simulation, simulation.library.pipe_on_streams, ports)


class UartPipe(SimulatedPipe):
    """Drives the pins `rx` and `tx` of `design`, whose clock is `clock` Hz, as a host's UART at `baud` would.

    Both default to the design's notes of the same names.
    """

    def __init__(
        self, design: Any, *, clock: float | None = None, baud: int | None = None, waveform: Waveform = None
    ) -> None:
        simulation = Simulation(design, clock=clock, waveform=waveform)
        self.baud = int(simulation.notes.get("baud", 0)) if baud is None else baud
        if self.baud <= 0:
            raise InputError(f"a UART needs a rate above 0 baud, not {self.baud}")
        rate = self.baud / simulation.clock
        super().__init__(simulation, simulation.library.pipe_on_uart, {"rx": 1, "tx": 1}, rate)
        # The line was idle before the host came.
        simulation["rx"] = 1
        simulation.tick(math.ceil(10 / rate))
