"""The engine's memory."""

from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import Any

from amaranth import Const, Module, Mux, Signal, Value
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from thinwire.hdl.counting.delay import delayed, own_copy
from thinwire.hdl.engine.geometry import Geometry
from thinwire.hdl.engine.pipeline import staged
from thinwire.hdl.memory import fetch, ram, table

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

    Reads take `latency` clocks. With `b_zero`, the read gives zero. A read sees the writes of its
    own clock and earlier ones.
    """

    def __init__(self, geometry: Geometry, ram: RamType = SinglePortRam) -> None:
        self._geometry, self._ram = geometry, ram
        self.latency = 5 if geometry.far else 3 if geometry.depth else 1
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
        zero = delayed(m, self.b_zero, max(self.latency - 1, 1), reset_less=True)
        if geometry.far:
            m.d.comb += [
                self.a_data.eq(self._far_bank(m, 0, self.a_addr, Const(0))),
                self.b_data.eq(self._far_bank(m, 1, self.b_addr, self.b_zero)),
            ]
        elif geometry.mirrored:
            m.d.comb += [
                self.a_data.eq(staged(m, self._bank(m, 0, self.a_addr), depth)),
                self.b_data.eq(staged(m, Mux(zero, 0, self._bank(m, 1, self.b_addr)), depth)),
            ]
        else:
            m.submodules.ram = port = self._ram(width=geometry.width, depth=geometry.words)
            read_addr = staged(m, Mux(self.b_read, self.b_addr, self.a_addr), depth)
            m.d.comb += [
                port.addr.eq(Mux(self.write, self.w_addr, read_addr)),
                port.write.eq(self.write),
                port.w_data.eq(self.w_data),
                self.b_data.eq(staged(m, Mux(zero, 0, port.r_data), depth)),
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

    def _far_bank(self, m: Module, bank: int, address: Value, zero: Value) -> Value:
        """Block RAM takes most of a clock to answer, so it goes straight into registers.

        Only a memory whose depth is a power of two needs no multiplexer first, so the bank is two sections.
        """
        geometry = self._geometry
        split = 1 << geometry.words.bit_length() - 1
        w_data, parts = delayed(m, self.w_data, reset_less=True), []
        for upper, depth in enumerate(filter(None, [split, geometry.words - split])):
            bits = ceil_log2(depth)
            read_addr = own_copy(m, delayed(m, address[:bits], reset_less=True))
            write, word = ram(m, f"bank{bank}_{upper}", shape=geometry.width, depth=depth, address=read_addr)
            m.d.comb += [
                write.addr.eq(own_copy(m, self.w_addr[:bits])),
                write.data.eq(w_data),
                write.en.eq(
                    delayed(m, self.write[bank] & ((self.w_addr >= split) == upper), reset_less=True)
                ),
            ]
            chosen = delayed(m, ~zero & ((address >= split) == upper), self.latency - 1, reset_less=True)
            parts.append(delayed(m, word, reset_less=True) & chosen.replicate(geometry.width))
        return delayed(m, reduce(or_, parts), reset_less=True)
