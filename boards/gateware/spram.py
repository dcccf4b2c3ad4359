"""The iCE40 UltraPlus's single-port RAM."""

from random import Random
from typing import Any

from amaranth import Array, Cat, ClockSignal, Instance, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from thinwire.golden.errors import InputError

BLOCKS, BLOCK_WIDTH, BLOCK_ADDRESS_BITS = 4, 16, 14


class Spram(wiring.Component):
    """A `SinglePortRam` made of up to four SB_SPRAM256KA, as in 32 bits by 32,768 words.

    `r_data` is valid one clock after a read. It is undefined after a write, and so are words never written.
    """

    def __init__(self, *, width: int, depth: int) -> None:
        self.width, self.depth = width, depth
        self.columns, self.rows = -(-width // BLOCK_WIDTH), -(-depth >> BLOCK_ADDRESS_BITS)
        if not (width > 0 and 0 < self.columns * self.rows <= BLOCKS):
            raise InputError(f"{depth:,} words of {width} bits do not fit four SPRAMs of 16,384 by 16")
        super().__init__(
            {"addr": In(range(depth)), "write": In(1), "w_data": In(width), "r_data": Out(width)}
        )

    def elaborate(self, platform: Any) -> Any:
        m = Module()
        row = self.addr[BLOCK_ADDRESS_BITS:]
        words = []
        for r in range(self.rows):
            blocks = [Block(seed=r * BLOCKS + c) for c in range(self.columns)]
            for c, block in enumerate(blocks):
                m.submodules[f"block_{r}_{c}"] = block
                m.d.comb += [
                    block.addr.eq(self.addr),
                    block.write.eq(self.write & (row == r)),
                    block.w_data.eq(self.w_data[c * BLOCK_WIDTH :]),
                ]
            words.append(Cat(block.r_data for block in blocks))
        row_read = Signal(len(row), reset_less=True)
        m.d.sync += row_read.eq(row)
        m.d.comb += self.r_data.eq(Array(words)[row_read])
        return m


class Block(wiring.Component):
    """One SB_SPRAM256KA. Without a platform it is a model that gives garbage where the part is undefined."""

    def __init__(self, *, seed: int) -> None:
        self.seed = seed
        data = BLOCK_WIDTH
        super().__init__(
            {"addr": In(BLOCK_ADDRESS_BITS), "write": In(1), "w_data": In(data), "r_data": Out(data)}
        )

    def elaborate(self, platform: Any) -> Any:
        if platform is None:
            return self._model()
        return Instance(
            "SB_SPRAM256KA",
            i_CLOCK=ClockSignal(),
            i_ADDRESS=self.addr,
            i_WREN=self.write,
            i_DATAIN=self.w_data,
            o_DATAOUT=self.r_data,
            i_MASKWREN=0b1111,
            i_CHIPSELECT=1,
            i_STANDBY=0,
            i_SLEEP=0,
            i_POWEROFF=1,  # Active low.
        )

    def _model(self) -> Any:
        m = Module()
        garbage = Random(self.seed)
        contents = [garbage.getrandbits(BLOCK_WIDTH) for _ in range(1 << BLOCK_ADDRESS_BITS)]
        m.submodules.memory = memory = Memory(shape=BLOCK_WIDTH, depth=len(contents), init=contents)
        reader, writer = memory.read_port(), memory.write_port()
        wrote = Signal()
        m.d.sync += wrote.eq(self.write)
        m.d.comb += [
            reader.addr.eq(self.addr),
            writer.addr.eq(self.addr),
            writer.en.eq(self.write),
            writer.data.eq(self.w_data),
            self.r_data.eq(reader.data ^ Mux(wrote, 0x5AC3, 0)),
        ]
        return m
