"""The real pyserial path, to a server in a process of its own."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest
import serial

import thinwire as tw
from thinwire.golden.machine import frames
from thinwire.golden.machine.isa import INSTRUCTIONS, Opcode
from thinwire.link import Link, SerialPipe

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and pseudo-terminals")

SPACE = tw.Space(1000, 20)
FORMS = ["loves(John, Mary)", "f(a, r=g(b))", "loves(Mary, John)"]
# A test runner in the background ignores Ctrl-C, and would pass that on.
PRELUDE = "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
MAIN = "from thinwire.cli import main; sys.exit(main(sys.argv[1:]))"
CLIENT = """
import thinwire as tw
with tw.connect(sys.argv[1], tw.Space(2000, 30)) as device:
    while True:
        print(len(device.encode(["g(x, y)"])), flush=True)
        device.encode([f"f(a{i}, b)" for i in range(3000)])
"""


@contextmanager
def python(script, *arguments):
    command = [sys.executable, "-c", PRELUDE + script, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(*options):
    with python(MAIN, "serve", *options) as server:
        yield server, server.stdout.readline().strip()


@pytest.fixture(scope="module", params=["--port=0", "--pty"])
def board(request):
    with serving("--board", "icebreaker", request.param) as (_, target):
        yield target


def answers(target):
    with tw.connect(target, SPACE) as device:
        return device.encode(FORMS, "nested"), device.index(FORMS).search(FORMS[2], k=3)


def test_a_served_board_gives_the_models_answers(board, thinwire):
    assert answers(board) == answers("golden")
    assert re.search(r"build +icebreaker", thinwire("info", "--on", board))


def test_the_chip_keeps_its_state_between_clients(board):
    def run(program):
        with closing(Link(SerialPipe(board, 115_200))) as link:
            return list(link.exchange([[program]]))

    def op(opcode, **fields):
        return INSTRUCTIONS[opcode].pack(opcode=opcode, **fields)

    run(op(Opcode.SET, value=64) + op(Opcode.OPEN, slot=3) + op(Opcode.GAPS, length=5) + bytes(5))
    assert run(op(Opcode.COUNT, slot=3)) == [[bytes([5, 0, 0, 0])]]


def test_a_client_that_stops_in_mid_frame(board):
    with serial.serial_for_url(board) as port:
        port.write(frames.Frame(0, bytes(400)).encode()[:200] + bytes([frames.ESCAPE]))
    assert answers(board) == answers("golden")


@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_client_that_is_stopped_in_mid_job(board, name):
    with python(CLIENT, board) as client:
        assert client.stdout.readline() == "1\n"
        with pytest.raises(subprocess.TimeoutExpired):
            client.wait(0.5)
        client.send_signal(getattr(signal, name))
        assert client.wait(60)
    assert answers(board) == answers("golden")


def test_the_command_line_says_how_long_paging_will_take(board, tmp_path):
    bits = np.random.default_rng(0).random((100, 64)) < 0.1
    tw.connect("golden", tw.Space(64, 3)).index(bits).save(tmp_path / "index")
    with python(MAIN, "search", tmp_path / "index", "a", "--on", board) as search:
        out, err = search.communicate()
    assert len(out.splitlines()) == 5
    assert re.fullmatch(r"the index has 100 items, .* takes about [\d.]+ s at [\d,]+ baud\n", err)


@pytest.mark.parametrize("option", ["--port=0", "--pty"])
def test_the_plain_accelerator_is_served_until_ctrl_c(option):
    bits = np.random.default_rng(0).random((1500, SPACE.n)) < 0.3  # More, each way, than any buffer holds.
    with serving(option) as (server, target), tw.connect(target, SPACE) as device:
        assert re.fullmatch(r"socket://127\.0\.0\.1:\d+" if "port" in option else "/dev/.*", target)
        assert device.info["build"] == "sim"
        assert np.array_equal(device.shift(bits, 1), np.roll(bits, -1, 1))
        server.send_signal(signal.SIGINT)
        assert (server.wait(60), server.stderr.read()) == (130, "thinwire: interrupted\n")
        with pytest.raises(tw.TargetError, match="unplugged"):
            device.atoms("a")


@pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="reads Linux's count of CPU time")
def test_an_idle_server_sleeps():
    def cpu_ticks_in_a_while():
        before = Path(f"/proc/{server.pid}/stat").read_text().split()[13:15]
        with pytest.raises(subprocess.TimeoutExpired):
            server.wait(0.3)
        return before != Path(f"/proc/{server.pid}/stat").read_text().split()[13:15]

    with serving() as (server, target), tw.connect(target):
        assert not all(cpu_ticks_in_a_while() for _ in range(20))


def test_what_cannot_be_served(thinwire):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot listen" in thinwire("serve", "--port", taken.getsockname()[1], fails=True)
    assert "65,535" in thinwire("serve", "--port", 70_000, fails=True)
    assert "unknown board" in thinwire("serve", "--board", "nothing", fails=True)
