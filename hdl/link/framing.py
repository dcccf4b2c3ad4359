"""Between packets and the wire's bytes: delimiters, escapes and the CRC."""

import zlib
from functools import reduce
from operator import xor
from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.memory import ReadPort, WritePort
from amaranth.lib.wiring import In, Out

from thinwire.golden.machine.frames import BUSY, CRC_BYTES, CRC_RESIDUE, END, ESCAPE, ESCAPE_MASK
from thinwire.hdl.memory import table

Packet = data.StructLayout({"data": 8, "last": 1})
"""One byte of a packet; `last` marks its final one."""

_ONES = 0xFFFF_FFFF
_BLOCK_BITS = 16_384  # In a block RAM of the ECP5 or GW1N, when it is under nine bits wide.


def _crc_step(m: Any, crc: Any, mixed: Any) -> Any:
    """The CRC register after a byte, where `mixed` is that byte XOR the register's low byte.

    Written in whole words, which simulate far faster than `amaranth.lib.crc`'s single bits.
    """
    index = Signal(8)
    m.d.comb += index.eq(mixed)
    rows = [zlib.crc32(bytes([1 << bit])) ^ zlib.crc32(b"\0") for bit in range(8)]
    return reduce(xor, (Mux(index[bit], row, 0) for bit, row in enumerate(rows)), crc[8:])


class Deframer(wiring.Component):
    """Finds frames in the bytes on `i`, and queues the header and payload of the sound ones on `o`.

    `i` is always ready. A frame is written to a ring of `buffer` bytes as it arrives, but shown to the reader
    only once its CRC has been checked. One that is damaged, has no payload or does not fit is forgotten, with
    a pulse on `error`. `control` pulses when a control frame joins the queue.
    """

    def __init__(self, *, buffer: int) -> None:
        self.buffer = buffer
        # Places in the ring, with a bit to tell full from empty.
        # Always read <= checked <= written <= read + buffer.
        self.read = Signal(range(2 * buffer))
        self.checked = Signal(range(2 * buffer))
        self.written = Signal(range(2 * buffer))
        super().__init__(
            {
                "i": In(stream.Signature(8)),
                "o": Out(stream.Signature(Packet)),
                "control": Out(1),
                "error": Out(1),
            }
        )

    def elaborate(self, platform: Any) -> Any:
        m = Module()
        write, read = self._ring(m)
        self._fill(m, write)
        self._drain(m, read)
        return m

    def _ring(self, m: Any) -> tuple[Any, Any]:
        """The ring's write port and read port."""
        shape = {"addr_width": self.buffer.bit_length() - 1, "shape": Packet.size}
        write, read = WritePort.Signature(**shape).create(), ReadPort.Signature(**shape).create()
        # A ring of a few block RAMs is cut into lanes as deep as itself: choosing among banks is too slow.
        width = _BLOCK_BITS // self.buffer if _BLOCK_BITS // 8 < self.buffer < _BLOCK_BITS else Packet.size
        for low in range(0, Packet.size, width):
            lane = slice(low, low + width)
            # A place is never read for use while it is written, so the RAM needs no logic for that case.
            ram = table(m, f"ring_{low}", shape=len(read.data[lane]), depth=self.buffer)
            put, get = ram.write_port(), ram.read_port()
            m.d.comb += [put.addr.eq(write.addr), put.en.eq(write.en), put.data.eq(write.data[lane])]
            m.d.comb += [get.addr.eq(read.addr), get.en.eq(read.en), read.data[lane].eq(get.data)]
        return write, read

    def _fill(self, m: Any, port: Any) -> None:
        # Bytes are held back, so that when `END` comes the oldest is the payload's last and the rest its CRC.
        held = Signal(8 * (CRC_BYTES + 1), reset_less=True)
        count = Signal(CRC_BYTES + 2)  # In unary, up to the shortest frame.
        escaped, fresh, ending, ended, sound, spoilt, control = (Signal() for _ in range(7))

        byte = self.i.payload
        is_end, is_data = Signal(), Signal()
        m.d.comb += [
            self.i.ready.eq(1),
            is_end.eq(self.i.valid & (byte == END)),
            is_data.eq(self.i.valid & (byte != END) & (byte != ESCAPE)),
        ]
        m.d.sync += [fresh.eq(is_data), ending.eq(is_end), ended.eq(ending)]
        with m.If(self.i.valid):
            m.d.sync += escaped.eq(byte == ESCAPE)
        with m.If(is_data):
            m.d.sync += held.eq(Cat(held[8:], byte ^ Mux(escaped, ESCAPE_MASK, 0)))

        # A clock later the byte that fell out of `held` is stored, and the one that came in is summed.
        oldest = Signal(8, reset_less=True)
        m.d.sync += oldest.eq(held[:8])
        full = self.written == self.read ^ self.buffer
        store = (fresh | ending) & count[CRC_BYTES]
        m.d.comb += [port.addr.eq(self.written), port.data.eq(Cat(oldest, ending)), port.en.eq(store & ~full)]
        with m.If(port.en):
            m.d.sync += self.written.eq(self.written + 1)

        crc = Signal(32, init=_ONES)
        m.d.sync += [sound.eq(0), self.error.eq(0)]
        with m.If(ending):
            good = count[-1] & (crc == CRC_RESIDUE ^ _ONES) & ~spoilt & ~full
            m.d.sync += [sound.eq(good), self.error.eq(count[0] & ~good)]
            m.d.sync += [crc.eq(_ONES), count.eq(0), spoilt.eq(0)]
        with m.Elif(fresh):
            m.d.sync += [crc.eq(_crc_step(m, crc, crc[:8] ^ held[-8:])), count.eq(Cat(1, count))]
            with m.If(store & full):
                m.d.sync += spoilt.eq(1)
            with m.If(~count[-1]):
                m.d.sync += control.eq(oldest[-1])

        m.d.comb += self.control.eq(sound & control)
        with m.If(sound):
            m.d.sync += self.checked.eq(self.written)
        with m.Elif(ended):
            m.d.sync += self.written.eq(self.checked)

    def _drain(self, m: Any, port: Any) -> None:
        # Block RAM is slow to answer, so a register follows it.
        fetched, word = Signal(), Signal(Packet.size, reset_less=True)
        m.d.comb += self.o.payload.eq(word)
        m.d.comb += [port.addr.eq(self.read), port.en.eq(~self.o.valid | self.o.ready)]
        with m.If(port.en):
            waiting = self.read != self.checked
            m.d.sync += [fetched.eq(waiting), self.o.valid.eq(fetched), word.eq(port.data)]
            with m.If(waiting):
                m.d.sync += self.read.eq(self.read + 1)


class Framer(wiring.Component):
    """Sends each packet on `i` as a frame on `o`, a byte a clock.

    While `i` has nothing to send, a reserved byte on `marks` goes out as it is.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "i": In(stream.Signature(Packet)),
                "marks": In(stream.Signature(8)),
                "o": Out(stream.Signature(8)),
            }
        )

    def elaborate(self, platform: Any) -> Any:
        m = Module()
        crc = Signal(32, init=_ONES)
        trailer = Signal(CRC_BYTES + 1)  # One-hot: the CRC's bytes, then `END`.
        in_body = Signal(init=1)
        byte, escape, free = Signal(8, reset_less=True), Signal(), Signal()

        m.d.comb += [
            self.o.payload.eq(Mux(escape, Const(ESCAPE), byte)),
            free.eq(~self.o.valid | self.o.ready & ~escape),
            self.i.ready.eq(free & in_body),
            self.marks.ready.eq(self.i.ready & ~self.i.valid),
        ]
        plain = Signal(8)
        m.d.comb += plain.eq(Mux(in_body, self.i.payload.data, ~crc[:8]))
        # Mixing in nothing shifts the CRC's next byte down.
        stepped = _crc_step(m, crc, Mux(in_body, crc[:8] ^ self.i.payload.data, 0))

        with m.If(free):
            m.d.sync += [self.o.valid.eq(1), trailer.eq(trailer << 1)]
            with m.If(trailer[-1]):
                m.d.sync += [byte.eq(END), in_body.eq(1)]
            with m.Elif(~in_body | self.i.valid):
                m.d.sync += [byte.eq(plain), escape.eq(plain.matches(END, ESCAPE, BUSY)), crc.eq(stepped)]
                with m.If(in_body & self.i.payload.last):
                    m.d.sync += [in_body.eq(0), trailer.eq(1)]
            with m.Else():
                m.d.sync += [byte.eq(self.marks.payload), self.o.valid.eq(self.marks.valid)]
        with m.Elif(self.o.ready):
            m.d.sync += [escape.eq(0), byte.eq(byte ^ ESCAPE_MASK)]
        with m.If(trailer[-1]):
            m.d.sync += crc.eq(_ONES)
        return m
