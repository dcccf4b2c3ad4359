"""The choice of K in gateware: `thinwire.golden.thinning.choice`, step for step."""

from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, signed
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.thinning.choice import ABSORPTION, ABSORPTION_STEP, EXP, FRACTION, INDEX, LOG
from thinwire.hdl.counting.delay import delayed

LATENCY = 16
_LOG, _ABSORPTION, _EXP = range(3)


class Chooser(wiring.Component):
    """K rounded down, from numbers of `bits` bits that hold still from `start` until `done`.

    That takes `LATENCY` clocks, and another `start` abandons the work in hand.

    A K that does not fit `bits - 1` bits comes out as all ones. Every look-up shares one normaliser and one
    ROM: what enters as `x` on one step comes out as `value` four steps later.
    """

    def __init__(self, *, bits: int) -> None:
        numbers = {name: In(bits) for name in ("n", "ones", "context", "target")}
        super().__init__({**numbers, "additive": In(1), "start": In(1), "done": Out(1), "k": Out(bits)})

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        bits = len(self.n)
        log_bits = FRACTION + max(bits - 1, FRACTION).bit_length()  # of a count, or of a logarithm
        later = Signal(LATENCY)
        step = Cat(self.start, later)
        m.d.sync += later.eq(Mux(self.start, 1, step))
        m.d.comb += self.done.eq(step[LATENCY])

        x, scaled = (Signal(max(bits, log_bits), reset_less=True, name=name) for name in ("x", "scaled"))
        exponent, whole = (
            Signal(range(len(x)), reset_less=True, name=name) for name in ("exponent", "whole")
        )
        total = Signal(signed(log_bits + 2), reset_less=True)
        m.d.sync += [scaled.eq(x), exponent.eq(0)]
        for place, bit in enumerate(x):
            with m.If(bit):
                m.d.sync += exponent.eq(place)
        # The mantissa is shifted in two steps: by whole nibbles beside the exponent, and then by the rest.
        nibbles = Signal(INDEX + 3, reset_less=True)
        for place in range(0, len(x), 4):
            with m.If(x[place:][:4].any() | (place == 0)):
                m.d.sync += nibbles.eq(x.shift_left(INDEX)[place:])

        m.submodules.rom = rom = memory.Memory(
            shape=FRACTION + 2, depth=3 << INDEX, init=LOG + ABSORPTION + EXP
        )
        table = rom.read_port()
        coarse = scaled[ABSORPTION_STEP:]
        absorbing = Signal(reset_less=True)
        m.d.sync += absorbing.eq(step[9] | step[7] & self.additive)
        with m.If(step[13]):
            m.d.comb += table.addr.eq(Cat(total[FRACTION - INDEX : FRACTION], Const(_EXP, 2)))
        with m.Elif(absorbing):
            index = Mux(coarse[INDEX:].any(), -1, coarse)[:INDEX]
            m.d.comb += table.addr.eq(Cat(index, Const(_ABSORPTION, 2)))
        with m.Else():
            mantissa = (nibbles >> exponent[:2])[:INDEX]
            m.d.comb += table.addr.eq(Cat(mantissa, Const(_LOG, 2)))
        m.d.sync += whole.eq(Mux(absorbing | step[13], 0, exponent))
        value = delayed(m, table.data | whole.shift_left(FRACTION), reset_less=True)

        # Step 6 has the excess, log(ones / target), in `total`, and step 8 the sparsity, log(n / context).
        with m.If(step[0]):
            m.d.sync += x.eq(self.ones)
        with m.Elif(step[1]):
            m.d.sync += x.eq(self.target)
        with m.Elif(step[2]):
            m.d.sync += x.eq(self.n)
        with m.Elif(step[3]):
            m.d.sync += x.eq(self.context)
        with m.Else():
            m.d.sync += x.eq(total[:log_bits])

        # One adder does every step: it loads, adds or subtracts.
        loading, subtracting = step[4] | step[6], step[5] | step[7] | step[8] | step[12]
        term = Mux(step[8], Mux(self.additive, scaled, FRACTION << FRACTION), value)
        signed_term = term[:log_bits] ^ Mux(subtracting, -1, 0)
        with m.If(loading | subtracting | step[10]):
            m.d.sync += total.eq(Mux(loading, 0, total) + signed_term + subtracting)

        power = total[FRACTION:-1]
        with m.If(step[15]):
            with m.If(total < 0):
                m.d.sync += self.k.eq(0)
            with m.Elif(power >= bits - 1):
                m.d.sync += self.k.eq(-1)
            with m.Else():
                m.d.sync += self.k.eq((value[: FRACTION + 1] << power[: (bits - 2).bit_length()])[FRACTION:])
        return m
