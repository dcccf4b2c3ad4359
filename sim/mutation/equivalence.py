"""Proves, where it can, that a fault changes nothing."""

import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from thinwire.boards import tools

SECONDS = 90
"""By the wall clock, for each fault."""
# All but tiny memories are cut out: both designs get the same answers, and must ask the same on every clock.
# Yosys runs ABC only for a design, so it is given one of a single gate.
SCRIPT = """
read_rtlil ../original.il
design -save original
{fault}
rename top mutant
design -copy-from original -as original top
memory_map t:$mem_v2 r:SIZE<=8 %i
setattr -unset init w:*
expose -evert t:$mem_v2
miter -equiv -flatten original mutant miter
hierarchy -top miter
techmap; dffunmap; setundef -zero -undriven; aigmap; opt_clean; setundef -zero -init
write_aiger -zinit miter.aig
design -reset
read_verilog <<EOT
module gate(input a, b, output y); assign y = a & b; endmodule
EOT
simplemap
abc -script prove.abc
"""
PROVE = """
write_blif gate.blif
read_aiger miter.aig; strash; dprove -r -j -T 20; write_status verdict.txt
read_blif gate.blif; strash; map
"""


def is_equivalent(folder: Path, fault: str) -> bool:
    """Whether original.il in `folder` is proved to give the same outputs with `fault`, on every clock.

    ABC merges the signals that induction shows to be equal, and then looks for an invariant. If it runs out
    of time, or of WebAssembly's stack, nothing is proved.
    """
    with TemporaryDirectory(dir=folder) as scratch:
        Path(scratch, "prove.abc").write_text(PROVE, encoding="utf-8")
        Path(scratch, "prove.ys").write_text(SCRIPT.format(fault=fault), encoding="utf-8")
        command, verdict = [*tools.packaged("yosys"), "-q", "prove.ys"], Path(scratch, "verdict.txt")
        with suppress(subprocess.TimeoutExpired):
            subprocess.run(command, cwd=scratch, capture_output=True, timeout=SECONDS, check=False)
        return verdict.exists() and verdict.read_text(encoding="utf-8").startswith("snl_UNSAT")
