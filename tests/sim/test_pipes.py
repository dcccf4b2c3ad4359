import _thread
import random
import threading

import pytest
from amaranth import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from tests.sim.designs import Echo, collect
from thinwire.golden.errors import InputError, TargetError
from thinwire.sim.pipes import StreamPipe, UartPipe


class Wire(wiring.Component):
    """Returns `rx` on `tx`, a clock later, and counts the clocks for which it was low."""

    rx: In(1)
    tx: Out(1, init=1)
    low: Out(32)

    def elaborate(self, platform):
        m = Module()
        m.d.sync += [self.tx.eq(self.rx), self.low.eq(self.low + ~self.rx)]
        return m


def test_streams_carry_every_byte_in_order_at_one_a_cycle():
    data = random.Random(1).randbytes(30_000)
    pipe = StreamPipe(Echo())
    pipe.write(data[:7])
    pipe.write(data[7:])
    assert (pipe.cycles, pipe.baud) == (0, None)
    assert collect(pipe, len(data)) == bytes((byte + 1) % 256 for byte in data)
    assert len(data) < pipe.cycles < len(data) + 30


@pytest.mark.parametrize("timeout, cycles", [(0, 0), (1e-6, 100), (3600, 360_000_000_000)])
def test_silence_lasts_exactly_the_timeout(timeout, cycles):
    pipe = StreamPipe(Echo())
    assert pipe.read(timeout) == b""
    assert (pipe.cycles, pipe.now()) == (cycles, pytest.approx(timeout))
    pipe.write(b"a")
    assert pipe.read(1) == b"b"


@pytest.mark.parametrize("baud", [115_200, 2_940_000, 3_000_000])
def test_uart_frames_take_ten_bits_of_the_hosts_rate(baud):
    data = random.Random(baud).randbytes(300)
    pipe = UartPipe(Wire(), clock=30e6, baud=baud)
    start = pipe.now()
    pipe.write(data)
    assert collect(pipe, len(data)) == data
    assert pipe.now() - start == pytest.approx(10 * len(data) / baud, rel=0.01)
    zeros = sum(9 - byte.bit_count() for byte in data)
    assert pipe.simulation["low"] == pytest.approx(zeros * 30e6 / baud, rel=0.01)


def test_an_interrupt_gets_through_a_long_read():
    pipe = UartPipe(Wire(), clock=30e6, baud=300)
    pipe.write(bytes(1000))
    threading.Timer(0.05, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        while True:
            pipe.read(1e6)


def test_a_waveform_shows_the_same_run(tmp_path):
    path = tmp_path / "a run.vcd"
    plain, traced = StreamPipe(Echo()), StreamPipe(Echo(), waveform=path)
    for pipe in plain, traced:
        pipe.write(b"\xa4\x0e")
        assert pipe.read(1) == b"\xa5\x0f"
        pipe.close()
    assert plain.cycles == traced.cycles
    lines = path.read_text().splitlines()
    code = next(line.split()[3] for line in lines if " o__payload " in line)
    assert f"b10100101 {code}" in lines
    assert f"#{traced.cycles * 10_000 - 5_000}" in lines


def test_misuse_is_an_error():
    with pytest.raises(InputError, match="no port i__payload"):
        StreamPipe(Wire())
    with pytest.raises(InputError, match="above 0 baud"):
        UartPipe(Wire())
    pipe = StreamPipe(Echo())
    pipe.close()
    pipe.close()
    for use in lambda: pipe.read(1), lambda: pipe.write(b"a"), pipe.simulation.tick:
        with pytest.raises(TargetError, match="closed"):
            use()
