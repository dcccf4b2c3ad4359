"""`make netlist` runs a whole board. This is its SPRAM alone."""

from amaranth.back import rtlil

from thinwire.boards import flow
from thinwire.boards.gateware.spram import Spram
from thinwire.boards.parts import PARTS
from thinwire.sim.design import Design
from thinwire.sim.netlist.cells import flatten
from thinwire.sim.simulation import Simulation


def test_a_synthesized_spram_starts_as_garbage_and_keeps_what_is_written(tmp_path):
    (tmp_path / "top.il").write_text(rtlil.convert(Spram(width=16, depth=32768), platform=object()))
    flow.Run(PARTS["up5k"], tmp_path, pins=True).synthesize("")
    ram = Simulation(Design(flatten(tmp_path, {"write": "wren"})))

    def access(address, word=None):
        ram["addr"], ram["wren"], ram["w_data"] = address, word is not None, word or 0
        ram.tick(2)
        return ram["r_data"]

    assert len({access(address) for address in range(0, 32768, 512)}) > 60
    assert access(20_000, 0x1234) != 0x1234 == access(20_000)
