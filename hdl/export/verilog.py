"""A core as one self-contained Verilog module."""

import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from thinwire.golden.errors import InputError
from thinwire.hdl.cores.catalogue import Choice
from thinwire.hdl.export.axi import AxiStream
from thinwire.hdl.export.header import header, module_name
from thinwire.hdl.netlist import to_rtlil

Yosys = Callable[[str, Path], None]
"""Runs the script of this name in this folder."""

# With one flat module, any two exports can share a design. Without processes, only continuous assignments and
# clocked blocks are left, which every simulator starts alike. Memories start as zeros, so no X can spread.
SCRIPT = """
read_rtlil core.il
hierarchy -top top
proc -norom
flatten -noscopeinfo
opt -purge
memory_collect
setundef -zero -params
setattr -unset src -unset hdlname -unset unused_bits -unset amaranth.decoding -unset enum_base_type
setattr -mod -unset top -unset generator -unset src
rename top {name}
write_verilog core.v
"""
# Verilator's remarks on the style of Yosys's output are errors by default.
QUIET = ("WIDTH", "CASEINCOMPLETE", "CASEOVERLAP", "UNOPTFLAT", "UNSIGNED", "CMPCONST", "SYMRSVDWORD")


def to_verilog(choice: Choice, yosys: Yosys, name: str | None = None) -> str:
    """The text of the module `name`, with `clk`, `rst` and AXI4-Stream ports."""
    name = module_name(choice, name)
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "core.il").write_text(to_rtlil(AxiStream(choice.build())), encoding="utf-8")
        (folder / "core.ys").write_text(SCRIPT.format(name=name), encoding="utf-8")
        yosys("core.ys", folder)
        text = (folder / "core.v").read_text(encoding="utf-8")
    # Yosys escapes a reserved word, which nobody could then instantiate by that name.
    if (module := re.search(rf"^module {name}\(.*", text, re.MULTILINE | re.DOTALL)) is None:
        raise InputError(f"name must not be a reserved word of Verilog, and {name} is one")
    body = re.sub(r"^ *\(\* enum_value_.*\n", "", module[0], flags=re.MULTILINE)
    quiet = "".join(f"/* verilator lint_off {warning} */\n" for warning in QUIET)
    return f"{header(choice, name)}\n/* verilator lint_save */\n{quiet}{body}/* verilator lint_restore */\n"
