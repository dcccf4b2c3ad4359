"""An exported core inside a LiteX design. It needs LiteX, but not thinwire:

thinwire export thinner --n 1000 --width 64 --label 1 --k 34 -o thinwire_thinner.v
python litex_design.py > design.v
"""

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import ClockSignal, Instance, ResetSignal
from migen.fhdl.verilog import convert

WIDTH = 64


class Thinner(LiteXModule):
    """In a SoC, also call `platform.add_source("thinwire_thinner.v")`."""

    def __init__(self) -> None:
        self.sink = sink = stream.Endpoint([("data", WIDTH)])
        self.source = source = stream.Endpoint([("data", WIDTH), ("fault", 1)])
        self.specials += Instance(
            "thinwire_thinner",
            i_clk=ClockSignal(),
            i_rst=ResetSignal(),
            i_s_axis_tdata=sink.data,
            i_s_axis_tlast=sink.last,
            i_s_axis_tvalid=sink.valid,
            o_s_axis_tready=sink.ready,
            o_m_axis_tdata=source.data,
            o_m_axis_tlast=source.last,
            o_m_axis_tuser=source.fault,
            o_m_axis_tvalid=source.valid,
            i_m_axis_tready=source.ready,
        )


class Design(LiteXModule):
    """Widens a stream of bytes, and thins it."""

    def __init__(self) -> None:
        self.widen = stream.Converter(8, WIDTH)
        self.thinner = Thinner()
        self.comb += self.widen.source.connect(self.thinner.sink)
        self.sink, self.source = self.widen.sink, self.thinner.source


if __name__ == "__main__":
    design = Design()
    print(convert(design, ios={*design.sink.flatten(), *design.source.flatten()}))
