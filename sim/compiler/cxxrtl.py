"""Has Yosys write a design as C++, and describes the result to the glue."""

import json
import re
from pathlib import Path

from thinwire.golden.errors import InputError
from thinwire.sim import yosys
from thinwire.sim.design import Design

READERS = {"rtlil": ("read_rtlil", "design.il"), "verilog": ("read_verilog -sv", "design.v")}
# Storage that can change between clock edges.
ASYNCHRONOUS = "t:$adff* t:$aldff* t:$dffsr* t:$*latch* t:$sr"
# CXXRTL orders whole cells and wires, so bits that only seem to loop would cost it extra passes.
UNTANGLE = "scc -select; simplemap; select -clear"
# CXXRTL does not take Yosys's one-bit gates, only the cells that their models are made of.
WITHOUT_GATES = "techmap -autoproc -map +/simcells.v t:$_*"
OPTIMISE = "setattr -unset keep; opt -purge; wreduce; opt -purge -fast"
PORT = re.compile(r"^\t/\*(input|output|inout)\*/ (?:value|wire)<(\d+)> (p_\w+);", re.MULTILINE)


def translate(design: Design, folder: Path, *, waveform: bool) -> None:
    """Write design.cpp and ports.h into `folder`. Only a waveform's build keeps the signals' names."""
    reader, source = READERS[design.language]
    script = [
        design.prelude,
        f"{reader} {source}",
        f"hierarchy -check -top {design.top}",
        "rename -top top",
        "proc -norom; chformal -remove",
        "setattr -mod -unset keep_hierarchy; setattr -unset keep_hierarchy; flatten -wb -noscopeinfo",
        "" if waveform else f"{OPTIMISE}; {UNTANGLE}",
        WITHOUT_GATES,
        "opt_clean" if waveform else "opt_clean -purge; splitnets -driver; opt_clean",
        f"select -write asynchronous.txt {ASYNCHRONOUS}",
        f"write_cxxrtl -g{4 if waveform else 0} design.cpp",
    ]
    (folder / source).write_text(design.text, encoding="utf-8")
    yosys.run("\n".join(script), folder)

    code = (folder / "design.cpp").read_text(encoding="utf-8", errors="replace")
    ports = {unmangle(member): (way, int(width), member) for way, width, member in PORT.findall(code)}
    way, width, clock = ports.pop(design.clock, (None, 0, ""))
    if (way, width) != ("input", 1):
        raise InputError(f"module {design.top} has no clock input named {design.clock}")
    synchronous = not (folder / "asynchronous.txt").read_bytes().strip()
    one_pass = not waveform and synchronous and settles_at_once(code, clock)
    about = {
        "ports": [(name, way != "output", width) for name, (way, width, _) in ports.items()],
        "one_pass": one_pass,
        "notes": design.notes,
    }
    listing = " ".join(f"{'OUT' if way == 'output' else 'IN'}({member})" for way, _, member in ports.values())
    macros = {
        "CLOCK": clock,
        "LAST_CLOCK": f"prev_{clock}",
        "PORTS(IN, OUT)": listing,
        "ONE_PASS": int(one_pass),
        "WAVEFORM": int(waveform),
        "ABOUT": json.dumps(json.dumps(about)),
    }
    (folder / "ports.h").write_text("".join(f"#define {name} {text}\n" for name, text in macros.items()))


def settles_at_once(code: str, clock: str) -> bool:
    """Whether one pass does a whole cycle: no feedback, and no use of the clock but its rising edge."""
    evaluation = code[code.index("bool p_top::eval(") :]
    edges = set(re.findall(r"bool (\w+edge_\w+)\(\) const", code))
    return (
        "bool converged = true;" in evaluation
        and edges == {f"posedge_{clock}"}
        and not re.search(rf"\b{clock}\b", evaluation)
    )


def unmangle(member: str) -> str:
    """The name of the port that CXXRTL calls `member`."""
    return re.sub(r"__|_(\w\w)_", lambda escape: chr(int(escape[1] or "5f", 16)), member.removeprefix("p_"))
