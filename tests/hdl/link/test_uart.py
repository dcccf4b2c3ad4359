import random

import pytest
from amaranth.sim import Simulator

from thinwire.golden.errors import InputError
from thinwire.hdl.link.uart import Uart, bit_period

BAUD = 1_000_000
DATA = bytes([0, 255, 0x55, 0xAA, 0x80, 0x7F, 1]) + random.Random(0).randbytes(17)


def levels(data):
    return [bit for byte in data for bit in (0, *(byte >> i & 1 for i in range(8)), 1)]


def simulate(uart, bench):
    simulator = Simulator(uart)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()


def receive(clocks_per_bit, line, speed=1.0):
    uart, got = Uart(clock=clocks_per_bit * BAUD, baud=BAUD), bytearray()
    line = [1, *line, 1, 1]

    async def bench(ctx):
        ctx.set(uart.o.ready, 1)
        for cycle in range(int(len(line) * clocks_per_bit / speed)):
            ctx.set(uart.rx, line[int(cycle * speed / clocks_per_bit)])
            *_, valid, byte = await ctx.tick().sample(uart.o.valid, uart.o.payload)
            if valid:
                got.append(byte)

    simulate(uart, bench)
    return bytes(got)


@pytest.mark.parametrize("clocks_per_bit", [8, 8.05, 8.5, 8.9, 12, 43.33])
@pytest.mark.parametrize("speed", [0.975, 1.025])
def test_receives_back_to_back_bytes_at_a_mismatched_rate(clocks_per_bit, speed):
    assert receive(clocks_per_bit, levels(DATA), speed) == DATA


def test_a_glitch_and_a_break_are_not_bytes():
    line = [1, 0, *[1] * 80, *[0] * 200, *[1] * 8, *(bit for bit in levels(b"A") for _ in range(8))]
    assert receive(8, line + [1] * 8, speed=8) == b"A"


@pytest.mark.parametrize("clocks_per_bit", [8, 8.5, 13.37])
def test_sends_back_to_back_bytes_at_the_rate(clocks_per_bit):
    uart, line = Uart(clock=clocks_per_bit * BAUD, baud=BAUD), []

    async def bench(ctx):
        sent = 0
        for _ in range(int((len(DATA) + 1) * 10 * clocks_per_bit)):
            ctx.set(uart.i.valid, sent < len(DATA))
            ctx.set(uart.i.payload, DATA[sent % len(DATA)])
            *_, ready, level = await ctx.tick().sample(uart.i.ready, uart.tx)
            sent += ready
            line.append(level)

    simulate(uart, bench)
    start, expected = line.index(0), [*levels(DATA), 1, 1]
    assert [line[start + int((i + 0.5) * uart.period)] for i in range(len(expected))] == expected


def test_any_rate_is_met_within_a_quarter_of_a_percent():
    rng = random.Random(1)
    for _ in range(300):
        clock = rng.uniform(12e6, 200e6)
        baud = int(clock / 8 / 10 ** rng.uniform(0, 3))
        assert clock / bit_period(clock, baud) == pytest.approx(baud, rel=0.00251)


@pytest.mark.parametrize("baud", [0, -1, 1_500_001])
def test_an_impossible_rate_is_refused(baud):
    with pytest.raises(InputError, match="1 to 1500000 baud"):
        bit_period(12e6, baud)
