"""What makes an instruction invalid. Whatever passes runs in bounded time."""

from amaranth import Module, Signal, Value
from amaranth.lib import data

from thinwire.golden.codes.space import MIN_N
from thinwire.golden.machine.isa import Opcode, Register
from thinwire.hdl.accelerator.config import Config
from thinwire.hdl.accelerator.decoder import Decoder, fields


def invalid(m: Module, config: Config, decoder: Decoder, registers: data.View, is_open: Value) -> Signal:
    """Whether the decoder's instruction must be refused, from a clock after it was fetched.

    `is_open` says that a slot or an item is waiting for its ones.
    """
    refused = Signal(reset_less=True)
    setting, run = fields(Opcode.SET, decoder.word), fields(Opcode.DILATE, decoder.word)
    get, search = fields(Opcode.GET, decoder.word), fields(Opcode.SEARCH, decoder.word)
    most_lanes = -(-config.max_n // config.lane)
    bad_lanes = (get.lanes == 0) | (get.lanes > most_lanes)
    m.d.sync += refused.eq(0)
    with m.Switch(setting.opcode):
        with m.Case(0):
            m.d.sync += refused.eq(1)
        with m.Case(Opcode.SET):
            bad_n = (setting.register == Register.N) & (
                (setting.value < MIN_N) | (setting.value > config.max_n)
            )
            m.d.sync += refused.eq(bad_n | (setting.register > max(Register)))
        with m.Case(Opcode.GAPS, Opcode.BITS):
            m.d.sync += refused.eq(~is_open)
        with m.Case(Opcode.ATOM):
            m.d.sync += refused.eq(registers.atom_ones > registers.n)
        with m.Case(Opcode.SHIFT, Opcode.DILATE):
            m.d.sync += refused.eq(run.offset >= registers.n)
        with m.Case(Opcode.GET):
            m.d.sync += refused.eq(bad_lanes)
        with m.Case(Opcode.ITEM):
            m.d.sync += refused.eq(fields(Opcode.ITEM, decoder.word).position >= config.items)
        with m.Case(Opcode.SEARCH):
            m.d.sync += refused.eq(
                bad_lanes | (search.k == 0) | (search.k > search.items) | (search.items > config.items)
            )
    return refused
