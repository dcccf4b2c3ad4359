"""Synthesis, placement and routing, and `measure`, which runs them on one component."""

import hashlib
import json
import os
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


@dataclass(frozen=True)
class Report:
    """What a routed design uses, and how fast it can run."""

    part: str
    fmax: float
    """In hertz, as nextpnr finds it."""
    critical_path: tuple[str, str]
    """The cell ports at its start and end. nextpnr.log in `folder` has every step."""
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
    synthesis_options: str = "",
) -> Report:
    """Synthesize, place and route a component of the `sync` domain on its own, aiming at `frequency` Hz.

    Every port and the reset get a register, so paths through the ports are timed too. The report leaves those
    registers out. Missing `frequency` is no error. The tools work in `folder`, by default one under build/.
    """
    if part not in PARTS:
        raise InputError(f"unknown part {part!r}: choose {', '.join(PARTS)}")
    design = in_harness(component)
    if folder is None:
        run = hashlib.sha256(repr((design, frequency, seed, synthesis_options)).encode()).hexdigest()
        folder = Path("build", f"{type(component).__name__}-{part}-{run[:8]}")
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in {"top.il": design, **PARTS[part].harness_files}.items():
        (folder / name).write_text(text, encoding="utf-8")
    return implement(
        PARTS[part], folder, frequency=frequency, seed=seed, synthesis_options=synthesis_options, pins=False
    )


def in_harness(component: Any) -> str:
    """RTLIL that needs two pins: a shift register feeds the inputs, and kept registers take the outputs."""
    m = Module()
    m.domains.sync = sync = ClockDomain()
    m.submodules.core = component
    inputs, outputs = [sync.rst], []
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


def implement(
    part: Part, folder: Path, *, frequency: float, seed: int, synthesis_options: str, pins: bool
) -> Report:
    """Take top.il in `folder` through Yosys and nextpnr. Without `pins`, it is a core in its harness."""
    start = time.monotonic()
    nextpnr = tools.find(part.nextpnr)
    script = [
        "read_rtlil top.il",
        # The boundary keeps the harness's registers from being merged into the core's logic and RAMs.
        "" if pins else "setattr -mod -set keep_hierarchy 1 top.core",
        f"{part.synthesis} {synthesis_options} -top top",
        f"select -write flip_flops.txt {'top' if pins else 'top.core'}/t:{part.flip_flop}*",
        "write_json top.json",
    ]
    (folder / "top.ys").write_text("\n".join(script), encoding="utf-8")
    tools.run("yosys", [*tools.find("yosys"), "top.ys"], folder)

    options = ["--json", "top.json", "--report", "report.json", "--timing-allow-fail"]
    options += ["--freq", f"{frequency / 1e6:f}", "--seed", str(seed), *part.place_options(pins=pins)]
    tools.run("nextpnr", [*nextpnr, *options], folder)

    result = json.loads((folder / "report.json").read_bytes())
    if not result["fmax"]:
        raise ToolError(f"nextpnr found no path to time; see {folder / 'nextpnr.log'}")
    clock = min(result["fmax"], key=lambda name: result["fmax"][name]["achieved"])
    path = next(p["path"] for p in result["critical_paths"] if p["from"] == p["to"] == f"posedge {clock}")
    first, last = (f"{end['cell']}.{end['port']}" for end in (path[0]["to"], path[-1]["to"]))
    cells = result["utilization"]
    found = {name: cells[cell] for name, cell in part.resources.items() if cell in cells}
    used = {name: count["used"] for name, count in found.items()}
    used["luts"] -= 0 if pins else part.harness_luts(folder)
    return Report(
        part=part.name,
        fmax=result["fmax"][clock]["achieved"] * 1e6,
        critical_path=(first, last),
        flip_flops=len((folder / "flip_flops.txt").read_bytes().splitlines()),
        available={name: count["available"] for name, count in found.items()} | part.nominal_size(),
        seconds=time.monotonic() - start,
        folder=str(folder),
        **used,
    )
