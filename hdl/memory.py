"""Block RAM for tables that are never read and written at one address at once.

Such a read is undefined here. Amaranth's synchronous read ports define it, for which Yosys builds a bypass as
wide as the RAM. An asynchronous port and a register become block RAM without one.
"""

from typing import Any

from amaranth import Module, Signal, Value
from amaranth.lib.memory import Memory


def table(m: Module, name: str | None, *, shape: Any, depth: int) -> Memory:
    cells = Memory(shape=shape, depth=depth, init=[], attrs={"no_rw_check": 1})
    if name is None:
        m.submodules += cells
    else:
        m.submodules[name] = cells
    return cells


def fetch(m: Module, cells: Memory, address: Value, enable: Value | int = 1) -> Any:
    """What a `table` held at `address` when `enable` was last high."""
    port = cells.read_port(domain="comb")
    fetched = Signal(cells.shape, reset_less=True)
    m.d.comb += port.addr.eq(address)
    with m.If(enable):
        m.d.sync += fetched.eq(port.data)
    return fetched


def ram(
    m: Module, name: str | None, *, shape: Any, depth: int, address: Value, enable: Value | int = 1
) -> tuple[Any, Any]:
    """The write port of a new `table`, and what is fetched from it."""
    cells = table(m, name, shape=shape, depth=depth)
    return cells.write_port(), fetch(m, cells, address, enable)
