"""The chip's side of the protocol: which programs run, and what is said about the others."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.errors import InputError
from thinwire.golden.machine import frames
from thinwire.hdl.link.framing import Deframer, Framer, Packet

MIN_BUFFER = 1024


class Link(wiring.Component):
    """Turns the host's bytes on `i` into `programs`, and `replies` into bytes for the host on `o`.

    A program is handed on only after its CRC has been checked, in sequence, and once. Each must be taken
    whole, and answered by one packet on `replies`, in order; the answer may begin or end before the program
    has been taken, and the next program does not wait for it. Both directions pass a byte a clock.

    `i` is always ready. Frames wait in `buffer` bytes of block RAM, a power of two. One that is damaged or
    does not fit is dropped, with a pulse on `error`.
    """

    def __init__(self, *, buffer: int) -> None:
        if buffer < MIN_BUFFER or buffer.bit_count() != 1:
            raise InputError(f"a link's buffer is a power of two of {MIN_BUFFER} bytes or more, not {buffer}")
        self.buffer = buffer
        self._session = Signal()
        self._expected = Signal(frames.SEQUENCE_BITS)  # The next program to run,
        self._answered = Signal(frames.SEQUENCE_BITS)  # and the next to be answered.
        self._status_due = Signal()
        self._echo = Signal()
        super().__init__(
            {
                "i": In(stream.Signature(8)),
                "o": Out(stream.Signature(8)),
                "programs": Out(stream.Signature(Packet)),
                "replies": In(stream.Signature(Packet)),
                "error": Out(1),
            }
        )

    def elaborate(self, platform: Any) -> Any:
        m = Module()
        m.submodules.deframer = deframer = Deframer(buffer=self.buffer)
        m.submodules.framer = framer = Framer()
        wiring.connect(m, wiring.flipped(self.i), deframer.i)
        wiring.connect(m, framer.o, wiring.flipped(self.o))
        m.d.comb += self.error.eq(deframer.error)

        running = self._expected != self._answered
        self._dispatch(m, deframer.o, deframer.control)
        self._keep_alive(m, framer.marks, running)
        self._answer(m, deframer.o, framer, running)
        return m

    def _dispatch(self, m: Any, queue: Any, control_queued: Any) -> None:
        """Read each frame's header, and leave its payload to the processor or to `_answer`."""
        header = queue.payload.data
        control = header[frames.SEQUENCE_BITS]
        # A control frame cancels the programs queued ahead of it, so nobody waits for unwanted work.
        cancelling, passing = Signal(), Signal()
        m.d.comb += self.programs.payload.eq(queue.payload)

        at_header = ~passing & ~self._status_due
        with m.If(at_header):
            with m.If(queue.valid):
                m.d.sync += self._echo.eq(control)
                with m.If((header == self._expected) & self._session & ~cancelling):
                    m.d.sync += [passing.eq(1), self._expected.eq(self._expected + 1)]
                with m.Else():
                    m.d.sync += self._status_due.eq(1)
                with m.If(control):
                    m.d.sync += cancelling.eq(0)
                with m.If(header == frames.HELLO):
                    m.d.sync += self._session.eq(1)
        with m.Elif(queue.valid & queue.ready & queue.payload.last):
            m.d.sync += [passing.eq(0), self._status_due.eq(0)]
        with m.If(passing):
            m.d.comb += [self.programs.valid.eq(queue.valid), queue.ready.eq(self.programs.ready)]
        with m.If(at_header):
            m.d.comb += queue.ready.eq(1)
        with m.If(control_queued):
            m.d.sync += cancelling.eq(1)

    def _keep_alive(self, m: Any, marks: Any, running: Any) -> None:
        """Offer `BUSY` after each period in which the chip worked or listened."""
        timer = Signal(range(2 * frames.BUSY_CLOCKS))
        active, due = Signal(), Signal()
        m.d.comb += [marks.valid.eq(due), marks.payload.eq(frames.BUSY)]
        with m.If(active):
            m.d.sync += timer.eq(timer[:-1] + 1)
        with m.If(timer[-1]):
            m.d.sync += [due.eq(1), active.eq(0)]
        with m.Elif(self.o.valid):
            m.d.sync += due.eq(0)
        with m.If(running | self.i.valid):
            m.d.sync += active.eq(1)

    def _answer(self, m: Any, queue: Any, framer: Any, running: Any) -> None:
        """Send a frame for each one received: the processor's reply, or else the link's status."""
        out = framer.i
        status = frames.Status(frames.VERSION, self.buffer.bit_length() - 1, self._session)

        def send(byte: Any, then: str, last: bool = False) -> None:
            m.d.comb += [out.valid.eq(1), out.payload.data.eq(byte), out.payload.last.eq(last)]
            with m.If(out.ready):
                m.next = then

        is_status = Signal()
        with m.FSM():
            with m.State("idle"):
                m.d.sync += is_status.eq(~running)
                with m.If(running):
                    m.next = "header"
                with m.Elif(self._status_due):
                    m.next = "open"
            with m.State("open"):
                # Ends whatever a reset or noise has left at the host, which would spoil this frame.
                m.d.comb += [framer.marks.valid.eq(1), framer.marks.payload.eq(frames.END)]
                with m.If(out.ready):
                    m.next = "header"
            with m.State("header"):
                send(Cat(self._answered, is_status), "body")
            with m.State("body"):
                m.d.comb += out.payload.data.eq(Mux(is_status, queue.payload.data, self.replies.payload.data))
                with m.If(is_status):
                    m.d.comb += [out.valid.eq(queue.valid & self._echo), queue.ready.eq(out.ready)]
                    with m.If(queue.valid & out.ready & queue.payload.last):
                        m.next = status._fields[0]
                with m.Else():
                    m.d.comb += [
                        out.valid.eq(self.replies.valid),
                        out.payload.last.eq(self.replies.payload.last),
                        self.replies.ready.eq(out.ready),
                    ]
                    with m.If(self.replies.valid & out.ready & self.replies.payload.last):
                        m.d.sync += self._answered.eq(self._answered + 1)
                        m.next = "idle"
            for name, byte, then in zip(status._fields, status, [*status._fields[1:], "idle"], strict=True):
                with m.State(name):
                    send(byte, then, last=then == "idle")
