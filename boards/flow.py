"""Synthesis, placement and routing, and `measure`, which runs them on one component."""

import hashlib
import json
import os
import re
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from amaranth import Cat, ClockDomain, Module, Signal, Value
from amaranth.back import rtlil
from amaranth.lib.wiring import In

from thinwire.boards import tools
from thinwire.boards.parts import PARTS, Part
from thinwire.golden.errors import InputError, ToolError

LABELS = {"luts": "LUT4", "block_rams": "block RAMs", "sprams": "SPRAMs", "dsps": "DSPs"}
# The last step of a path that misses its hold time, with the slack. nextpnr also lists paths into Gowin's
# block RAM whose slack is positive, having counted their hold time several times over (YosysHQ/nextpnr#1803).
MISSED_HOLD = re.compile(r"^Info: +hold +\S+ +-\S+ Source (.*)", re.MULTILINE)


@dataclass(frozen=True)
class Report:
    """What a routed design uses, and how fast it can run."""

    part: str
    fmax: float
    """In hertz, as nextpnr finds it."""
    critical_path: tuple[str, str]
    """The cell ports at its start and end. nextpnr.log in `folder` has every step."""
    missed_holds: tuple[str, ...]
    """The ends of the worst paths that miss their hold time."""
    flip_flops: int
    available: dict[str, int]
    """How many the part has of each resource below."""
    seconds: float
    folder: str
    luts: int
    """As nextpnr counts them, carry cells included."""
    block_rams: int = 0
    sprams: int = 0
    dsps: int = 0

    def __str__(self) -> str:
        used = [
            f"{getattr(self, name):,} of {most:,} {LABELS[name]}" for name, most in self.available.items()
        ]
        return (
            f"{self.part}: {', '.join(used)}, {self.flip_flops:,} flip-flops\n"
            f"Fmax {self.fmax / 1e6:.1f} MHz, from {self.critical_path[0]} to {self.critical_path[1]}\n"
            f"Took {self.seconds:.0f} s; the logs are in {self.folder}"
        )


def measure(
    component: Any,
    part: str = "ecp5-85f",
    *,
    frequency: float = 250e6,
    seed: int = 1,
    folder: str | os.PathLike[str] | None = None,
    placement_options: str = "",
) -> Report:
    """Synthesize, place and route a component of the `sync` domain on its own, aiming at `frequency` Hz.

    Every port and the reset get a register, so paths through the ports are timed too. The report leaves those
    registers out. Missing `frequency` is no error. The tools work in `folder`, by default one under build/.
    `placement_options` go to nextpnr.
    """
    if part not in PARTS:
        raise InputError(f"unknown part {part!r}: choose {', '.join(PARTS)}")
    design = in_harness(component)
    if folder is None:
        digest = hashlib.sha256(repr((design, frequency, seed, placement_options)).encode()).hexdigest()
        folder = Path("build", f"{type(component).__name__}-{part}-{digest[:8]}")
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in {"top.il": design, **PARTS[part].harness_files}.items():
        (folder / name).write_text(text, encoding="utf-8")
    run = Run(PARTS[part], folder, pins=False)
    run.synthesize(run.part.core_synthesis)
    return run.route(frequency, seed, placement_options)


def in_harness(component: Any) -> str:
    """RTLIL that needs two pins: a shift register feeds the inputs, and kept registers take the outputs."""
    m = Module()
    m.domains.sync = sync = ClockDomain()
    m.submodules.core = component
    inputs: list[Any] = [sync.rst]
    outputs: list[Any] = []
    for _, member, port in component.signature.flatten(component):
        if not Value.cast(port).shape().width or not isinstance(Value.cast(port), Signal):
            continue  # A constant, such as the `ready` of a stream that is always ready.
        (inputs if member.flow == In else outputs).append(port)
    pin = Signal()
    given = Signal(len(Cat(inputs)), reset_less=True, attrs={"keep": 1})
    taken = Signal(len(Cat(outputs)), reset_less=True, attrs={"keep": 1})
    m.d.sync += [given.eq(Cat(pin, given)), taken.eq(Cat(outputs))]
    m.d.comb += Cat(inputs).eq(given)
    return str(rtlil.convert(m, ports=[sync.clk, pin], emit_src=False))


class Run:
    """Takes top.il in `folder` through Yosys and nextpnr. Without `pins`, it is a core in its harness."""

    def __init__(self, part: Part, folder: Path, *, pins: bool) -> None:
        self.part, self.folder, self.pins = part, folder, pins
        self.yosys, self.nextpnr = tools.find("yosys"), tools.find(part.nextpnr)
        self.start = time.monotonic()

    def synthesize(self, options: str) -> None:
        """Write the netlist, top.json."""
        script = [
            "read_rtlil top.il",
            # The boundary keeps the harness's registers from being merged into the core's logic and RAMs.
            "" if self.pins else "setattr -mod -set keep_hierarchy 1 top.core",
            *self.part.synthesis_script(options),
            f"select -write flip_flops.txt {'top' if self.pins else 'top.core'}/t:{self.part.flip_flop}*",
            "write_json top.json",
        ]
        (self.folder / "top.ys").write_text("\n".join(script), encoding="utf-8")
        tools.run("yosys", [*self.yosys, "top.ys"], self.folder)

    def route(self, frequency: float, seed: int, more: str) -> Report:
        """Place and route with `more` options, aiming at `frequency` Hz. Missing it is no error."""
        options = ["--json", "top.json", "--report", "report.json", "--timing-allow-fail"]
        options += ["--freq", f"{frequency / 1e6:f}", "--seed", str(seed), *more.split()]
        tools.run("nextpnr", [*self.nextpnr, *options, *self.part.place_options(pins=self.pins)], self.folder)
        return self._report(json.loads((self.folder / "report.json").read_bytes()))

    def _report(self, result: dict[str, Any]) -> Report:
        part, folder, cells = self.part, self.folder, result["utilization"]
        if not result["fmax"]:
            raise ToolError(f"nextpnr found no path to time; see {folder / 'nextpnr.log'}")
        clock = min(result["fmax"], key=lambda name: result["fmax"][name]["achieved"])
        path = next(p["path"] for p in result["critical_paths"] if p["from"] == p["to"] == f"posedge {clock}")
        ends = [f"{step['to']['cell']}.{step['to']['port']}" for step in path if step["type"] != "clk-skew"]
        log = (folder / "nextpnr.log").read_text(encoding="utf-8", errors="replace")
        found = {name: cells[cell] for name, cell in part.resources.items() if cell in cells}
        used = {name: count["used"] for name, count in found.items()}
        used["luts"] -= 0 if self.pins else part.harness_luts(folder)
        return Report(
            part=part.name,
            fmax=result["fmax"][clock]["achieved"] * 1e6,
            critical_path=(ends[0], ends[-1]),
            missed_holds=tuple(MISSED_HOLD.findall(log)),
            flip_flops=len((folder / "flip_flops.txt").read_bytes().splitlines()),
            available={name: count["available"] for name, count in found.items()} | part.nominal_size(),
            seconds=time.monotonic() - self.start,
            folder=str(folder),
            **used,
        )
