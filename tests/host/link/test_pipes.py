import errno
import os
import select
import socket
import threading
from contextlib import contextmanager
from unittest import mock

import pytest

from tests.hdl.link.stand_in import BAUD, board, mode, replies
from thinwire.golden.errors import TargetError
from thinwire.link import Link, SerialPipe

JOBS = [[mode(clear=True, echo=True) + bytes(range(256)), mode(pause=6, fill=3)]] * 3
posix = pytest.mark.skipif(os.name != "posix", reason="needs pseudo-terminals")


@contextmanager
def serving(descriptor, pause=0.0):
    """A simulated board behind `descriptor`, which rests `pause` real seconds per simulated millisecond."""
    pipe, stop = board(), threading.Event()

    def serve():
        while not stop.is_set():
            if select.select([descriptor], [], [], 0)[0]:
                pipe.write(os.read(descriptor, 1 << 16))
            start = pipe.now()
            os.write(descriptor, pipe.read(0.001))
            stop.wait(pause * 1000 * (pipe.now() - start))

    thread = threading.Thread(target=serve)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


@pytest.fixture
def terminal():
    near, far = os.openpty()
    with open(near, "rb", buffering=0) as cable:
        yield cable, os.ttyname(far)
    os.close(far)


@posix
def test_a_pseudo_terminal_works_until_it_is_unplugged(terminal):
    cable, name = terminal
    pipe = SerialPipe(name, BAUD)
    with serving(cable.fileno()):
        link = Link(pipe)
        assert list(link.exchange(JOBS)) == [replies(job) for job in JOBS]
    cable.close()
    with pytest.raises(TargetError, match="unplugged"):
        list(link.exchange(JOBS))
    link.close()
    with pytest.raises(TargetError, match="closed"):
        list(link.exchange(JOBS))


@posix
def test_a_board_on_a_socket_may_be_far_slower_than_real_time():
    with socket.create_server(("127.0.0.1", 0)) as server:
        pipe = SerialPipe(f"socket://127.0.0.1:{server.getsockname()[1]}", BAUD)
        with server.accept()[0] as peer, serving(peer.fileno(), pause=0.2):
            link = Link(pipe)
            assert list(link.exchange(JOBS[:1])) == [replies(JOBS[0])]
    with pytest.raises(TargetError, match="lost socket://"):
        list(link.exchange(JOBS))
    link.close()


@posix
def test_a_dead_port_is_an_error_and_is_let_go(terminal):
    pipe = SerialPipe(terminal[1], BAUD)
    pipe.patience = 0
    with pytest.raises(TargetError, match="does not answer at 3000000 baud"):
        Link(pipe)
    SerialPipe(terminal[1], BAUD).close()


@posix
def test_a_busy_port(terminal):
    first = SerialPipe(terminal[1], BAUD)
    with pytest.raises(TargetError, match="another program is using it"):
        SerialPipe(terminal[1], BAUD)
    first.close()


@posix
def test_a_port_that_is_not_permitted(terminal):
    # Taking the port's permissions away would not stop root.
    refusal = PermissionError(errno.EACCES, "Permission denied")
    with mock.patch("os.open", side_effect=refusal), pytest.raises(TargetError, match="dialout"):
        SerialPipe(terminal[1], BAUD)


@posix
def test_a_missing_port(tmp_path):
    with pytest.raises(TargetError, match="no such port"):
        SerialPipe(str(tmp_path / "ttyUSB9"), BAUD)


def test_things_that_are_not_ports(tmp_path):
    (file := tmp_path / "file").touch()
    for name in (str(file), str(tmp_path), "nonsense://x"):
        with pytest.raises(TargetError, match="cannot open"):
            SerialPipe(name, BAUD)
