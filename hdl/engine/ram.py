"""The engine's memory."""

from collections.abc import Callable
from typing import Any

from amaranth import Module, Mux, Signal
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

from thinwire.hdl.engine.geometry import Geometry
from thinwire.hdl.engine.pipeline import staged
from thinwire.hdl.memory import fetch, table

RamType = Callable[..., wiring.Component]
"""A class with the parameters and ports of `SinglePortRam`."""


class SinglePortRam(wiring.Component):
    """One read or write a clock. `r_data` follows a read by a clock, and is undefined after a write."""

    def __init__(self, *, width: int, depth: int) -> None:
        self.width, self.depth = width, depth
        super().__init__(
            {"addr": In(range(depth)), "write": In(1), "w_data": In(width), "r_data": Out(width)}
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.cells = cells = memory.Memory(shape=self.width, depth=self.depth, init=[])
        write, read = cells.write_port(), cells.read_port()
        m.d.comb += [
            write.addr.eq(self.addr),
            write.data.eq(self.w_data),
            write.en.eq(self.write),
            read.addr.eq(self.addr),
            read.en.eq(~self.write),
            self.r_data.eq(read.data),
        ]
        return m


class Banks(wiring.Component):
    """Memory with two read ports, `a` and `b`, and a write port.

    Mirrored, it is two banks: `a` reads the first, `b` the second, and `write` has a bit for each.
    Otherwise the three ports share one `ram`, and their user must make them take turns.

    Reads take `latency` clocks. With `b_zero`, the read gives zero. A write happens at once.
    """

    def __init__(self, geometry: Geometry, ram: RamType = SinglePortRam) -> None:
        self._geometry, self._ram = geometry, ram
        self.latency = 3 if geometry.depth else 1
        address, word = geometry.address_bits, geometry.width
        super().__init__(
            {
                "a_addr": In(address),
                "a_data": Out(word),
                "b_addr": In(address),
                "b_read": In(1),
                "b_zero": In(1),
                "b_data": Out(word),
                "w_addr": In(address),
                "w_data": In(word),
                "write": In(geometry.copies),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        geometry, depth = self._geometry, self._geometry.depth
        zero = Signal(reset_less=True)
        m.d.sync += zero.eq(staged(m, self.b_zero, depth))
        if geometry.mirrored:
            m.d.comb += [
                self.a_data.eq(staged(m, self._bank(m, 0, self.a_addr), depth)),
                self.b_data.eq(staged(m, Mux(zero, 0, self._bank(m, 1, self.b_addr)), depth)),
            ]
        else:
            m.submodules.ram = ram = self._ram(width=geometry.width, depth=geometry.words)
            read_addr = staged(m, Mux(self.b_read, self.b_addr, self.a_addr), depth)
            m.d.comb += [
                ram.addr.eq(Mux(self.write, self.w_addr, read_addr)),
                ram.write.eq(self.write),
                ram.w_data.eq(self.w_data),
                self.b_data.eq(staged(m, Mux(zero, 0, ram.r_data), depth)),
                self.a_data.eq(self.b_data),
            ]
        return m

    def _bank(self, m: Module, bank: int, address: Signal) -> Any:
        geometry = self._geometry
        cells = table(m, f"bank{bank}", shape=geometry.width, depth=geometry.words)
        write = cells.write_port()
        m.d.comb += [write.addr.eq(self.w_addr), write.data.eq(self.w_data), write.en.eq(self.write[bank])]
        if geometry.depth:
            return fetch(m, cells, staged(m, address, 1))
        # With no pipeline a word is read on the clock that writes it, so the address waits instead.
        read = cells.read_port(domain="comb")
        m.d.comb += read.addr.eq(staged(m, address, 1))
        return read.data
