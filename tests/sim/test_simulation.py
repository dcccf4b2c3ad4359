import random

import pytest
from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out
from amaranth.sim import Simulator

from thinwire.golden.errors import InputError, TargetError, ToolError
from thinwire.sim.design import Design
from thinwire.sim.simulation import Simulation


class Mixture(wiring.Component):
    """Wide ports, memories with and without contents, and bits of a word that feed each other."""

    a: In(100)
    write: In(1)
    total: Out(100)
    stored: Out(108)
    ripple: Out(8)

    def elaborate(self, platform):
        m = Module()
        m.submodules.ram = ram = memory.Memory(shape=100, depth=4, init=[])
        m.submodules.rom = rom = memory.Memory(shape=8, depth=4, init=[0, 0, 0, 77])
        writer, looker = ram.write_port(), rom.read_port(domain="comb")
        reader = ram.read_port(transparent_for=[writer])
        chain = Signal(8)
        m.d.comb += [
            Cat(writer.addr, reader.addr, looker.addr).eq(self.a),
            writer.en.eq(self.write),
            writer.data.eq(self.total),
            self.stored.eq(Cat(reader.data, looker.data)),
            chain.eq(Cat(self.write, Mux(self.a[9], chain[:7], self.a[:7]))),
            self.ripple.eq(chain + self.total[:8]),
        ]
        m.d.sync += self.total.eq(self.total + self.a + reader.data)
        return m


def test_one_pass_a_cycle_agrees_with_amaranths_simulator():
    rng, design, compiled = random.Random(2), Mixture(), Simulation(Mixture())
    assert compiled.one_pass

    async def bench(ctx):
        for _ in range(300):
            for name, bits in ("a", 100), ("write", 1):
                compiled[name] = value = rng.getrandbits(bits)
                ctx.set(getattr(design, name), value)
            compiled.tick()
            for name in "total", "stored", "ripple":
                assert compiled[name] == ctx.get(getattr(design, name))
            await ctx.tick()

    reference = Simulator(design)
    reference.add_clock(1e-6)
    reference.add_testbench(bench)
    reference.run()
    assert compiled.cycles == 300
    for name, value in ("a", 1 << 100), ("a", -1), ("total", 0), ("missing", 0):
        with pytest.raises(InputError):
            compiled[name] = value


def verilog(body):
    text = f"module mine(input aclk, input go, output reg [7:0] n_out = 0); {body} endmodule"
    return Design(text, "verilog", top="mine", clock="aclk")


@pytest.mark.parametrize(
    "body, counts",
    [
        ("always @(negedge aclk) n_out <= n_out + 1;", [0, 1, 2, 3, 4]),
        (
            "reg stop = 0; always @(posedge aclk) stop <= n_out == 2;"
            "always @(posedge aclk or posedge stop) if (stop) n_out <= 0; else n_out <= n_out + 1;",
            [0, 1, 2, 0, 0],
        ),
    ],
    ids=["falling edge", "asynchronous reset"],
)
def test_verilog_that_acts_between_rising_edges_gets_every_pass(body, counts):
    simulation = Simulation(verilog(body))
    assert not simulation.one_pass
    assert [simulation.tick() or simulation["n_out"] for _ in counts] == counts


def test_logic_that_never_settles_is_an_error():
    simulation = Simulation(verilog("wire w = go & ~w; always @(posedge aclk) n_out <= w;"))
    simulation["go"] = 1
    with pytest.raises(TargetError, match="never settles"):
        simulation.tick(1000)


def test_bad_designs_are_named():
    with pytest.raises(ToolError, match="syntax error"):
        Simulation(verilog("always always;;("))
    with pytest.raises(InputError, match="no clock input named clk"):
        Simulation(Design(verilog("").text, "verilog", top="mine"))
    with pytest.raises(InputError, match="not the name of a module"):
        Design("", top="top; shell")
