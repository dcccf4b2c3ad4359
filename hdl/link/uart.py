"""A UART: eight data bits, no parity, one stop bit."""

from fractions import Fraction
from itertools import count
from typing import Any

from amaranth import Cat, Module, Mux, Signal, signed
from amaranth.lib import stream, wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out

from thinwire.golden.errors import InputError

MIN_CLOCKS_PER_BIT = 8
MAX_RATE_ERROR = Fraction(1, 400)


def bit_period(clock: float, baud: int) -> Fraction:
    """The clocks in a bit, as the simplest fraction within `MAX_RATE_ERROR`: the cheapest to count."""
    if not 0 < baud * MIN_CLOCKS_PER_BIT <= clock:
        raise InputError(
            f"a UART clocked at {clock / 1e6:g} MHz runs at 1 to {int(clock // MIN_CLOCKS_PER_BIT)} baud, "
            f"not {baud}"
        )
    exact = Fraction(clock) / baud
    periods = (Fraction(round(exact * parts), parts) for parts in count(1))
    return next(period for period in periods if abs(period / exact - 1) <= MAX_RATE_ERROR)


def _bit_timer(m: Any, period: Fraction, *, hold: Any = 0, linger: Any = 0) -> Any:
    """A strobe every `period` clocks on average, the first one half a period after `hold` falls.

    The strobe lasts as long as `linger` does. A timer that stands still lets a simulator skip idle time.
    """
    whole, step = period.numerator, period.denominator
    left = Signal(signed(whole.bit_length() + 1))
    tick = left[-1]
    with m.If(hold):
        # Noticing the edge takes one clock, and crossing zero another.
        m.d.sync += left.eq(whole // 2 - step - 1)
    with m.Elif(~(tick & linger)):
        m.d.sync += left.eq(left + Mux(tick, whole - step, -step))
    return tick


class Uart(wiring.Component):
    """Bytes to and from a pair of serial pins, at `baud` from a clock of `clock` Hz.

    The divider is fractional, so any rate up to an eighth of the clock is met within 0.25%. Bytes may follow
    each other with no gap, in both directions, and the other end's rate may be 2% off either way.

    The line cannot be stalled: a byte on `o` that is not taken before the next one starts is lost. So is a
    byte without its stop bit.
    """

    def __init__(self, *, clock: float, baud: int) -> None:
        self.period = bit_period(clock, baud)
        super().__init__(
            {
                "rx": In(1, init=1),
                "tx": Out(1, init=1),
                "o": Out(stream.Signature(8)),
                "i": In(stream.Signature(8)),
            }
        )

    def elaborate(self, platform: Any) -> Any:
        m = Module()
        self._receive(m)
        self._transmit(m)
        return m

    def _receive(self, m: Any) -> None:
        line, before, busy, started = Signal(init=1), Signal(init=1), Signal(), Signal()
        m.submodules.synchronizer = FFSynchronizer(self.rx, line, init=1)
        m.d.sync += before.eq(line)
        tick = _bit_timer(m, self.period, hold=~busy)

        # A one is shifted down ahead of the data; when it reaches the bottom, the stop bit is next.
        bits = Signal(9, reset_less=True)
        m.d.comb += self.o.payload.eq(bits[1:])
        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)
        with m.If(~busy):
            m.d.sync += [busy.eq(before & ~line), started.eq(0)]
        with m.Elif(tick):
            with m.If(~started):
                m.d.sync += [busy.eq(~line), started.eq(1), bits.eq(1 << 8), self.o.valid.eq(0)]
            with m.Elif(bits[0]):
                m.d.sync += [busy.eq(0), self.o.valid.eq(line)]
            with m.Else():
                m.d.sync += bits.eq(Cat(bits[1:], line))

    def _transmit(self, m: Any) -> None:
        # The data, under its stop bit: empty once the stop bit is on the line.
        bits, empty = Signal(9), Signal(init=1)
        tick = _bit_timer(m, self.period, linger=empty & ~self.i.valid)
        m.d.sync += empty.eq(bits == 0)
        m.d.comb += self.i.ready.eq(tick & empty)
        with m.If(tick):
            with m.If(~empty):
                m.d.sync += Cat(self.tx, bits).eq(bits)
            with m.Elif(self.i.valid):
                m.d.sync += Cat(self.tx, bits).eq(Cat(0, self.i.payload, 1))
