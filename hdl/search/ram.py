"""Block RAM for tables that are never read and written at one address at once."""

from typing import Any

from amaranth import Module, Signal, Value
from amaranth.lib import memory


def ram(
    m: Module, name: str, *, shape: Any, depth: int, address: Value, enable: Value | int = 1
) -> tuple[Any, Any]:
    """Returns a RAM's write port, and what it held at `address` when `enable` was last high.

    A read that meets a write to the same address is undefined. Amaranth's synchronous read ports define it,
    for which Yosys builds a bypass as wide as the RAM; this port and register become block RAM without one.
    """
    m.submodules[name] = table = memory.Memory(shape=shape, depth=depth, init=[], attrs={"no_rw_check": 1})
    port = table.read_port(domain="comb")
    fetched = Signal(shape, name=f"{name}_fetched", reset_less=True)
    m.d.comb += port.addr.eq(address)
    with m.If(enable):
        m.d.sync += fetched.eq(port.data)
    return table.write_port(), fetched
