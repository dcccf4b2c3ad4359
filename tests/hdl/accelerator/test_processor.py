"""Programs that the driver would never send."""

import random
from contextlib import closing

import pytest

import thinwire as tw
from thinwire.driver.chip import Chip
from thinwire.golden.machine.isa import INSTRUCTIONS, Opcode, Register, Status
from thinwire.link import Link
from thinwire.sim.targets import open_sim


def op(opcode, **fields):
    return INSTRUCTIONS[opcode].pack(opcode=opcode, **fields)


def set_n(n):
    return op(Opcode.SET, register=Register.N, value=n)


@pytest.fixture
def link():
    with closing(Link(open_sim())) as link:
        yield link


def assert_still_works(link):
    space = tw.Space(1000, 20)
    device = tw.Device("sim", space, Chip(link, space))
    assert device.encode("f(a, r=b)", "nested") == tw.connect("golden", space).encode("f(a, r=b)", "nested")


INVALID = {
    "no such opcode": b"\0",
    "cut short": op(Opcode.ATOM)[:-1],
    "data cut short": op(Opcode.OPEN) + op(Opcode.GAPS, length=3) + b"\1\1",
    "n too small": set_n(7),
    "n too large": set_n(131_073),
    "no such register": op(Opcode.SET, register=10),
    "nothing open": op(Opcode.OR) + op(Opcode.GAPS, length=1) + b"\1",
    "a gap past n": op(Opcode.OPEN) + op(Opcode.GAPS, length=1) + bytes([100]),
    "a bit past n": op(Opcode.OPEN) + op(Opcode.BITS, length=13) + bytes(12) + b"\x10",
    "more ones than bits": op(Opcode.SET, register=Register.ATOM_ONES, value=101) + op(Opcode.ATOM),
    "a shift of n": op(Opcode.SHIFT, offset=100),
    "no lanes": op(Opcode.GET),
    "too many lanes": op(Opcode.GET, lanes=2049),
    "no hits": op(Opcode.SEARCH, lanes=2, items=1),
    "more hits than items": op(Opcode.SEARCH, lanes=2, items=1, k=2),
    "too many items": op(Opcode.SEARCH, lanes=2, items=4097, k=1),
}


@pytest.mark.parametrize("program", INVALID.values(), ids=INVALID)
def test_an_invalid_instruction_ends_its_program(link, program):
    count = op(Opcode.OPEN) + op(Opcode.COUNT)
    (replies,) = link.exchange([[set_n(100), program, count]])
    assert replies == [bytes([Status.OK]), bytes([Status.INVALID]), bytes([0, 0, 0, Status.OK])]
    assert_still_works(link)


def test_what_follows_an_invalid_instruction_is_not_run(link):
    (replies,) = link.exchange([[b"\0" + op(Opcode.INFO)]])
    assert replies == [bytes([Status.INVALID])]


def test_random_programs_never_hang_the_chip(link):
    rng = random.Random(0)

    def instruction():
        opcode = rng.choice(list(Opcode))
        widths = list(INSTRUCTIONS[opcode].widths.items())[1:]
        fields = {name: rng.getrandbits(min(width, rng.choice([2, 7, 9]))) for name, width in widths}
        return op(opcode, **fields) + rng.randbytes(fields.get("length", 0) % 20)

    programs = [b"".join(instruction() for _ in range(4)) for _ in range(1500)]
    statuses = {reply[-1] for (reply,) in link.exchange([program] for program in programs)}
    assert statuses == set(Status)
    assert_still_works(link)
