"""Compiled simulation against Amaranth's Python simulator, through the driver, and the time to start."""

import subprocess
import sys
import time
from collections import deque
from contextlib import closing
from typing import Any

from amaranth.sim import Simulator

import thinwire as tw
from bench.harness.sections import table
from thinwire.driver.chip import Chip
from thinwire.hdl.accelerator import Accelerator
from thinwire.hdl.accelerator.config import SIM
from thinwire.link import Link
from thinwire.sim.design import NOMINAL_CLOCK
from thinwire.sim.targets import open_sim

FORMS = {"Amaranth": 2, "compiled": 1000}
STARTS = 5
START = "import thinwire as tw; tw.connect('sim').atoms('a')"


class PythonPipe:
    """The `sim` target's accelerator in Amaranth's simulator, driven as `StreamPipe` drives it."""

    baud = None

    def __init__(self) -> None:
        self._chip = Accelerator(SIM, clock=NOMINAL_CLOCK)
        self._pending, self._arrived = deque[int](), bytearray()
        self.cycles = self._last_byte = 0
        self._simulator = Simulator(self._chip)
        self._simulator.add_clock(1 / NOMINAL_CLOCK)
        self._simulator.add_testbench(self._drive, background=True)

    async def _drive(self, ctx: Any) -> None:
        i, o = self._chip.i, self._chip.o
        ctx.set(o.ready, 1)
        while True:
            ctx.set(i.valid, bool(self._pending))
            if self._pending:
                ctx.set(i.payload, self._pending.popleft())
            *_, valid, byte = await ctx.tick().sample(o.valid, o.payload)
            self.cycles += 1
            if valid:
                self._arrived.append(byte)
                self._last_byte = self.cycles

    def write(self, data: bytes) -> None:
        self._pending.extend(data)

    def read(self, timeout: float) -> bytes:
        deadline = self.now() + timeout
        while self.now() < deadline and not (self._arrived and self.cycles - self._last_byte > 16):
            self._simulator.advance()
        data, self._arrived = bytes(self._arrived), bytearray()
        return data

    def now(self) -> float:
        return self.cycles / NOMINAL_CLOCK

    def close(self) -> None:
        pass


def rate(pipe: Any, count: int) -> dict[str, float]:
    """Encode, and check the result. The time is this process's, with the driver's share."""
    space = tw.Space()
    forms = [f"bite{number}(agent=Spot{number}, object=Jane{number})" for number in range(count)]
    with closing(Link(pipe)) as link:
        device = tw.Device("sim", space, Chip(link, space))
        cycles, start = pipe.cycles, time.process_time()
        vectors = device.encode(forms, "nested")
        cycles, seconds = pipe.cycles - cycles, time.process_time() - start
    if vectors != tw.connect("golden").encode(forms, "nested"):
        raise RuntimeError("the simulator's result is wrong")
    return {"forms": count, "cycles": cycles, "seconds": seconds}


def warm_start() -> dict[str, float]:
    """A new Python, up to its first result. It reports its own processor time."""
    start = time.perf_counter()
    script = f"{START}; import time; print(time.process_time())"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    return {"wall": time.perf_counter() - start, "processor": float(done.stdout)}


def measure() -> dict[str, Any]:
    rates = {
        "compiled": rate(open_sim(), FORMS["compiled"]),
        "Amaranth": rate(PythonPipe(), FORMS["Amaranth"]),
    }
    starts = [warm_start() for _ in range(STARTS)]
    return {"rates": rates, "start": {kind: min(start[kind] for start in starts) for kind in starts[0]}}


def report(results: dict[str, Any]) -> str:
    speeds = {name: row["cycles"] / row["seconds"] for name, row in results["rates"].items()}
    rows = ([name, *row.values(), speeds[name]] for name, row in results["rates"].items())
    return f"""## Simulation

The `sim` target's accelerator encodes `nested` structures at n=10,000, through the same driver and link on
either simulator. The time is processor time, and includes the driver's but not elaboration or compilation.

{table(["Simulator", "Structures", "Cycles", "Seconds", "Cycles/s"], rows)}

Compiled simulation is {speeds["compiled"] / speeds["Amaranth"]:,.0f} times as fast. With the simulator in the
cache, a new Python has its first result from `sim` after {results["start"]["processor"]:.2f} s of processor
time, and {results["start"]["wall"]:.2f} s by the clock (the best of {STARTS}).
"""
