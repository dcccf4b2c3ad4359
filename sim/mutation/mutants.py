"""Draws faults at random, and builds one design that holds them all."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from thinwire.golden.errors import ToolError
from thinwire.hdl.netlist import to_rtlil
from thinwire.sim import yosys
from thinwire.sim.design import Design

SELECT = "mutant"
"""The input that chooses a fault, counted from 1. At 0 the design is the original."""

# A fault in logic that synthesis removes would be no fault, so the design is optimised first.
PREPARE = """
read_rtlil design.il
hierarchy -top top
proc -norom
flatten -noscopeinfo
{tie}
opt -purge; wreduce; opt_expr -fine top/c:* {spared}; opt -purge
memory_collect
setundef -zero
# A register loses its initial value when a fault is put on its output, so all are made to start at 0.
zinit -all
write_rtlil original.il
design -reset
read_rtlil original.il
write_json original.json
mutate -list {count} -seed {seed} -o faults.txt top/c:* {spared}
"""
INJECT = """
read_rtlil original.il
{faults}
setattr -unset init w:*; setundef -zero -init
write_rtlil mutants.il
"""
TIE_RESET = "delete -input top/rst; cd top; connect -nounset -set rst 1'b0; cd"
# The simulator has one clock, and a memory's other ports must be constants.
_FIXED = ("CLK", "RD_CLK", "WR_CLK", "RD_EN", "RD_ARST", "RD_SRST")


@dataclass(frozen=True)
class Mutants:
    """`faults` are `mutate` commands for original.il in `folder`. `design` has them all, behind `SELECT`."""

    folder: Path
    faults: list[str]
    design: Design


def mutate(
    component: Any, folder: Path, *, count: int, seed: int, spared: str | None = None, resets: bool = True
) -> Mutants:
    """`count` faults in any cells but those named with `spared`. Unless it `resets`, its reset is tied low.

    A fault inverts one bit of one port of a cell, holds it at 0 or 1, or inverts it under another bit.
    """
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "design.il").write_text(to_rtlil(component), encoding="utf-8")
    tie = "" if resets else TIE_RESET
    but = f"top/c:*{spared}* %d" if spared else ""
    yosys.run(PREPARE.format(tie=tie, count=2 * count + 20, seed=seed + 1, spared=but), folder, "prepare")
    listed = (folder / "faults.txt").read_text(encoding="utf-8").splitlines()
    cells = json.loads((folder / "original.json").read_bytes())["modules"]["top"]["cells"]
    faults = [fault for fault in listed if _is_fault(fault, cells)][:count]
    if len(faults) < count:
        raise ToolError(f"the design has room for only {len(faults)} faults, not {count}")
    chosen = [
        f"{fault} -ctrl {SELECT} {count.bit_length()} {number}" for number, fault in enumerate(faults, 1)
    ]
    yosys.run(INJECT.format(faults="\n".join(chosen)), folder, "inject")
    return Mutants(folder, faults, Design((folder / "mutants.il").read_text(encoding="utf-8")))


def _is_fault(command: str, cells: dict[str, Any]) -> bool:
    """Not if it holds a constant at its own value, or waits for a constant to change."""
    words = command.split()
    options = dict(zip(words[1::2], words[2::2], strict=True))
    mode, bits = options["-mode"], cells[options["-cell"]]["connections"][options["-port"]]
    if options["-port"] in _FIXED:
        return False
    if mode.startswith("cnot"):
        return bool(bits[int(options["-ctrlbit"])] != {"cnot0": "1", "cnot1": "0"}[mode])
    return bool(mode != f"const{bits[int(options['-portbit'])]}")
