import pytest
from amaranth import Module
from amaranth.lib import stream, wiring
from amaranth.sim import Simulator

from thinwire.sim.streams import Scoreboard, StreamMismatch, exchange


class Register(wiring.Component):
    """A pipeline register, with a fault that only shows under stalls."""

    def __init__(self, fault):
        self.fault = fault
        super().__init__({"i": wiring.In(stream.Signature(8)), "o": wiring.Out(stream.Signature(8))})

    def elaborate(self, platform):
        m, i, o = Module(), self.i, self.o
        m.d.comb += i.ready.eq((o.ready | ~o.valid) & (self.fault != "nothing has moved"))
        with m.If(i.ready):
            m.d.sync += [o.valid.eq(i.valid | (self.fault == "first wrong bit")), o.payload.eq(i.payload)]
        with m.Elif(self.fault == "the payload changed"):
            m.d.sync += o.payload.eq(i.payload)
        with m.Elif(self.fault == "valid fell"):
            m.d.sync += o.valid.eq(0)
        return m


def simulate(core, given, expected):
    async def bench(ctx):
        await exchange(ctx, core, given, expected, patience=200)

    simulator = Simulator(core)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()


def test_a_right_core_passes_but_not_with_a_word_too_many_or_too_few():
    simulate(Register(None), range(100), range(100))
    with pytest.raises(StreamMismatch, match="word 99 is one more"):
        simulate(Register(None), range(100), range(99))
    with pytest.raises(StreamMismatch, match="0 words to take and 1 to give"):
        simulate(Register(None), range(99), range(100))


@pytest.mark.parametrize(
    "fault", ["the payload changed", "valid fell", "first wrong bit", "nothing has moved"]
)
def test_faults_are_named(fault):
    with pytest.raises(StreamMismatch, match=fault):
        simulate(Register(fault), range(100), range(100))


def test_the_scoreboard_counts_in_packets():
    board = Scoreboard([0x10, 0x03, 0x14], {"data": 4, "last": 1})
    board.check(0x10)
    board.check(0x03)
    with pytest.raises(StreamMismatch, match=r"data\[1\] in word 1 of packet 1 \(bit 5 of the packet\)"):
        board.check(0x1E)
