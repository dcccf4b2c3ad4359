"""A board whose accelerator is an echo, so that its whole flow takes seconds."""

from dataclasses import fields

from amaranth import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.boards import catalogue
from thinwire.boards.board import Board


class RamEcho(wiring.Component):
    """Returns each byte after a trip through the board's RAM."""

    i: In(stream.Signature(8))
    o: Out(stream.Signature(8))
    busy: Out(1)
    error: Out(1)

    def __init__(self, ram):
        self.ram = ram
        super().__init__()

    def elaborate(self, platform):
        m = Module()
        m.submodules.ram = ram = self.ram
        m.d.comb += [ram.w_data.eq(self.i.payload.replicate(4)), self.busy.eq(self.o.valid)]
        word = Signal(32)
        m.d.comb += [self.o.payload.eq(word), self.error.eq(word[:16] != word[16:])]
        with m.FSM():
            with m.State("write"):
                m.d.comb += [self.i.ready.eq(1), ram.write.eq(1)]
                with m.If(self.i.valid):
                    m.next = "read"
            with m.State("read"):
                m.next = "check"
            with m.State("check"):
                m.d.sync += word.eq(ram.r_data)
                m.next = "send"
            with m.State("send"):
                m.d.comb += self.o.valid.eq(1)
                with m.If(self.o.ready):
                    m.d.sync += ram.addr.eq(ram.addr + 4099)
                    m.next = "write"
        return m


class EchoBoard(Board):
    def accelerator(self):
        return RamEcho(self.ram(width=32, depth=32768 if self.ram.__name__ == "Spram" else 512))


def echo_board(name, **changes):
    board = catalogue.load(name)
    return EchoBoard(**{field.name: getattr(board, field.name) for field in fields(board)} | changes)
