"""A link with a toy processor behind it, and the same processor in Python.

The processor adds a program's bytes to a total that outlives the program, so one that is skipped, repeated
or out of place shows in later replies. The first byte also says what else to do.
"""

import functools

from amaranth import Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.hdl.link import Link, Uart
from thinwire.sim.design import Design
from thinwire.sim.pipes import StreamPipe, UartPipe

CLEAR, ECHO = 1, 2
BUFFER = 1024
CLOCK, BAUD = 24_000_000, 3_000_000


def mode(*, clear=False, echo=False, fill=0, pause=0):
    """Reply with the total after each byte if `echo`, wait 8**pause clocks, and end with 4**fill bytes."""
    return bytes([clear * CLEAR | echo * ECHO | fill << 2 | pause << 5])


def replies(programs):
    total, result = 0, []
    for program in programs:
        first, reply = program[0], bytearray()
        total = 0 if first & CLEAR else total
        for byte in program[1:]:
            total = (total + byte) % 256
            reply += bytes([total] if first & ECHO else [])
        reply += bytes((total + left) % 256 for left in reversed(range(4 ** (first >> 2 & 7))))
        result.append(bytes(reply))
    return result


class Chip(wiring.Component):
    """`hold` stalls the processor; `runs` counts programs and `errors` bad frames."""

    i: In(stream.Signature(8))
    o: Out(stream.Signature(8))
    hold: In(1)
    runs: Out(32)
    errors: Out(32)

    def __init__(self, buffer):
        self.buffer = buffer
        super().__init__()

    def elaborate(self, platform):
        m = Module()
        m.submodules.link = link = Link(buffer=self.buffer)
        wiring.connect(m, wiring.flipped(self.i), link.i)
        wiring.connect(m, link.o, wiring.flipped(self.o))
        m.d.sync += self.errors.eq(self.errors + link.error)

        program, reply = link.programs, link.replies
        byte = program.payload.data
        total, echo, fill, pause = Signal(8), Signal(), Signal(15), Signal(22)
        with m.FSM():
            with m.State("first"):
                m.d.comb += program.ready.eq(~self.hold)
                with m.If(program.valid & program.ready):
                    m.d.sync += [
                        total.eq(Mux(byte[0], 0, total)),
                        echo.eq(byte[1]),
                        self.runs.eq(self.runs + 1),
                    ]
                    m.d.sync += [fill.eq((1 << byte[2:5] * 2) - 1), pause.eq(1 << byte[5:] * 3)]
                    with m.If(program.payload.last):
                        m.next = "pause"
                    with m.Else():
                        m.next = "rest"
            with m.State("rest"):
                m.d.comb += [reply.valid.eq(program.valid & echo), reply.payload.data.eq(total + byte)]
                m.d.comb += program.ready.eq(reply.ready | ~echo)
                with m.If(program.valid & program.ready):
                    m.d.sync += total.eq(total + byte)
                    with m.If(program.payload.last):
                        m.next = "pause"
            with m.State("pause"):
                m.d.sync += pause.eq(pause - 1)
                with m.If(pause == 1):
                    m.next = "fill"
            with m.State("fill"):
                m.d.comb += [reply.valid.eq(1), reply.payload.data.eq(total + fill)]
                m.d.comb += reply.payload.last.eq(fill == 0)
                with m.If(reply.ready):
                    m.d.sync += fill.eq(fill - 1)
                    with m.If(fill == 0):
                        m.next = "first"
        return m


class Board(wiring.Component):
    rx: In(1, init=1)
    tx: Out(1)

    def elaborate(self, platform):
        m = Module()
        m.submodules.uart = uart = Uart(clock=CLOCK, baud=BAUD)
        m.submodules.chip = chip = Chip(8192)
        wiring.connect(m, uart.o, chip.i)
        wiring.connect(m, chip.o, uart.i)
        m.d.comb += [uart.rx.eq(self.rx), self.tx.eq(uart.tx)]
        return m


@functools.cache
def design(pins):
    return Design.of(Board() if pins else Chip(BUFFER))


def chip():
    return StreamPipe(design(pins=False))


def board(baud=BAUD):
    return UartPipe(design(pins=True), clock=CLOCK, baud=baud)


def reset(pipe):
    pipe.simulation["rst"] = 1
    pipe.simulation.tick(2)
    pipe.simulation["rst"] = 0
