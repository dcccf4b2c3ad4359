"""A design to simulate, as the text that Yosys reads."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from thinwire.golden.errors import InputError

NOMINAL_CLOCK = 100_000_000


@dataclass(frozen=True)
class Design:
    """RTLIL or Verilog `text`, whose module `top` runs from the input port `clock`.

    `prelude` holds Yosys commands to run before the text is read, such as one that loads a family's cell
    models. `notes` are numbers to keep with the compiled simulator, for those who find it in the cache.
    `cxx_options` go to the C++ compiler.
    """

    text: str = field(repr=False)
    language: Literal["rtlil", "verilog"] = "rtlil"
    top: str = "top"
    clock: str = "clk"
    prelude: str = ""
    notes: dict[str, float] = field(default_factory=dict)
    cxx_options: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.language not in ("rtlil", "verilog"):
            raise InputError(f"the language must be 'rtlil' or 'verilog', not {self.language!r}")
        if not re.fullmatch(r"[A-Za-z_][\w$]*", self.top, re.ASCII):
            raise InputError(f"{self.top!r} is not the name of a module")

    @classmethod
    def of(cls, component: Any, **notes: float) -> "Design":
        """Elaborate an Amaranth component. Its member `i.payload` becomes the port `i__payload`."""
        from thinwire.hdl.netlist import to_rtlil

        return cls(to_rtlil(component), notes=notes)
