"""What makes an instruction invalid. Whatever passes runs in bounded time."""

from amaranth import Cat, Const, Module, Value
from amaranth.lib import data

from thinwire.golden.machine.isa import Opcode, Register
from thinwire.golden.thinning.schedule import MIN_N
from thinwire.hdl.accelerator.config import Config
from thinwire.hdl.accelerator.decoder import fields
from thinwire.hdl.counting.delay import delayed


def invalid(m: Module, config: Config, word: Value, registers: data.View, is_open: Value) -> Value:
    """Whether the instruction `word` must be refused, from two clocks after it was fetched.

    `is_open` says that a slot or an item is waiting for its ones.
    """
    setting, get, search = (fields(opcode, word) for opcode in (Opcode.SET, Opcode.GET, Opcode.SEARCH))
    faults: list[tuple[tuple[int, ...], Value]] = [
        ((0,), Const(1)),
        ((Opcode.SET,), setting.register > max(Register)),
        ((Opcode.SET,), (setting.register == Register.N) & ~_within(setting.value, MIN_N, config.max_n)),
        ((Opcode.GAPS, Opcode.BITS), ~is_open),
        ((Opcode.ATOM,), registers.atom_ones > registers.n),
        ((Opcode.SHIFT, Opcode.DILATE), fields(Opcode.SHIFT, word).offset >= registers.n),
        ((Opcode.GET, Opcode.SEARCH), ~_within(get.lanes, 1, -(-config.max_n // config.lane))),
        ((Opcode.ITEM,), fields(Opcode.ITEM, word).position >= config.items),
        ((Opcode.SEARCH,), search.items > config.items),
        ((Opcode.SEARCH,), ~_within(search.k, 1, search.items[: config.items.bit_length()])),
    ]
    found = Cat(setting.opcode.matches(*opcodes) & fault for opcodes, fault in faults)
    return delayed(m, delayed(m, found, reset_less=True).any(), reset_less=True)


def _within(value: Value, least: int, most: Value | int) -> Value:
    return (value >= least) & (value <= most)
