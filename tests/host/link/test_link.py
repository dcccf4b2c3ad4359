import itertools
import random

import pytest

from tests.hdl.link.stand_in import BAUD, BUFFER, board, chip, mode, replies, reset
from thinwire.golden.errors import InputError, TargetError
from thinwire.golden.machine import frames
from thinwire.golden.machine.frames import MAX_PAYLOAD, Frame
from thinwire.link import BoardReset, Link
from thinwire.sim.faults import KINDS, FaultyPipe

SMALL = [mode(clear=True, echo=True) + b"abc"]


def random_job(rng, length):
    return [
        mode(clear=index == 0, echo=rng.random() < 0.5, fill=rng.randrange(5), pause=rng.randrange(3))
        + rng.randbytes(rng.choice([0, MAX_PAYLOAD - 1, rng.randrange(MAX_PAYLOAD)]))
        for index in range(length)
    ]


def random_jobs(seed, count):
    rng = random.Random(seed)
    return [random_job(rng, rng.randrange(6)) for _ in range(count)]


def check(link, jobs):
    assert list(link.exchange(jobs)) == [replies(job) for job in jobs]


class Scripted:
    """A pipe with no chip, which says `answer(everything written)` at each read, a millisecond later."""

    baud = 115_200

    def __init__(self, answer):
        self.answer, self.written, self.time, self.closed = answer, b"", 0.0, False

    def write(self, data):
        self.written += data

    def read(self, timeout):
        data, self.written = self.answer(self.written), b""
        self.time += 0.001 if data else timeout
        return data

    def now(self):
        return self.time

    def close(self):
        self.closed = True


def test_a_clean_line_runs_each_program_once():
    link, jobs = Link(pipe := chip()), random_jobs(0, 200)
    check(link, jobs)
    assert (link.version, link.buffer, link.retries) == (frames.VERSION, BUFFER, 0)
    assert (pipe.simulation["runs"], pipe.simulation["errors"]) == (sum(map(len, jobs)), 0)
    assert 1 < link.bytes_sent / sum(len(program) for job in jobs for program in job) < 1.05


def test_more_tiny_programs_than_sequence_numbers():
    check(Link(chip()), [[mode(clear=True) + bytes([value % 256])] for value in range(1000)])


def test_jobs_are_taken_lazily():
    taken = itertools.count()
    next(Link(chip()).exchange([mode() + bytes(99)] for _ in taken))
    assert next(taken) <= 2 * BUFFER // 100 + 2


def test_a_long_computation_is_not_a_dead_board():
    link = Link(chip())
    check(link, [[mode(clear=True, echo=True, pause=7) + b"xy"], SMALL])
    assert link.retries == 0


@pytest.mark.parametrize("size", [0, MAX_PAYLOAD + 1])
def test_a_program_of_a_wrong_size_is_refused(size):
    link = Link(chip())
    with pytest.raises(InputError, match="1 to 500 bytes"):
        list(link.exchange([SMALL, [bytes(size)]]))
    check(link, [SMALL])


@pytest.mark.parametrize("kinds", [*([kind] for kind in KINDS), KINDS])
@pytest.mark.parametrize("rate", [(1e-3, 0), (0, 1e-3), 5e-4])
def test_faults_never_change_an_answer(kinds, rate):
    for seed in range(4):
        link = Link(pipe := FaultyPipe(chip(), rate=rate, kinds=kinds, seed=seed), nonce=seed)
        check(link, random_jobs(seed, 30))
        assert pipe.faults and link.retries


def test_a_resent_program_runs_only_once():
    link, jobs = Link(FaultyPipe(pipe := chip(), rate=(1e-3, 0)), nonce=0), random_jobs(1, 100)
    check(link, jobs)
    assert link.retries > 10
    assert pipe.simulation["runs"] == sum(map(len, jobs))


@pytest.mark.parametrize("seed", range(3))
def test_long_jobs_and_long_replies_converge(seed):
    link = Link(FaultyPipe(chip(), rate=1e-4, seed=seed), nonce=seed)
    check(link, [random_job(random.Random(seed), 150), [mode(clear=True, fill=7)] * 3])


@pytest.mark.parametrize("rate", [(0.03, 0), (0, 0.03), 0.03, 0.5])
def test_a_hopeless_line_is_an_error_and_leaves_the_chip_usable(rate):
    pipe = chip()
    with pytest.raises(TargetError, match="baud rate"):
        link = Link(chip_end := FaultyPipe(pipe), nonce=0)
        link.pipe = FaultyPipe(chip_end, rate=rate)
        list(link.exchange([[mode(clear=True, echo=True) + bytes(499)]]))
    check(Link(pipe), [SMALL])


@pytest.mark.parametrize("seed", range(10))
def test_a_new_host_follows_one_killed_in_mid_frame(seed):
    rng, pipe = random.Random(seed), chip()
    next(Link(pipe).exchange([[mode(fill=6, pause=3) + rng.randbytes(50)]] * 40))
    frame = Frame(rng.randrange(128), rng.randbytes(99)).encode()
    pipe.write(frame[: rng.randrange(len(frame))] + rng.choice([b"", bytes([frames.ESCAPE]), b"AT\r\n"]))
    check(Link(pipe), random_jobs(seed, 5))


def test_abandoned_work_is_cancelled():
    link = Link(pipe := chip())
    abandoned = link.exchange([[mode(pause=5)]] * 100)
    next(abandoned)
    check(link, [SMALL])
    assert pipe.simulation["runs"] < 5
    with pytest.raises(TargetError, match="other work"):
        next(abandoned)


@pytest.mark.parametrize("method", ["read", "write"])
def test_ctrl_c_leaves_the_link_usable(method, monkeypatch):
    link = Link(pipe := chip())
    real, calls = getattr(pipe, method), itertools.count()

    def interrupted(argument):
        if next(calls) % 7 < 6:
            return real(argument)
        real(argument[: len(argument) // 2] if method == "write" else argument)
        raise KeyboardInterrupt

    for seed in range(5):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(pipe, method, interrupted)
            list(link.exchange(random_jobs(seed, 50)))
        check(link, random_jobs(seed, 5))


@pytest.mark.parametrize("seed", range(10))
def test_a_reset_in_mid_job_is_reported(seed):
    link, jobs = Link(pipe := chip()), random_jobs(seed, 40)
    with pytest.raises(BoardReset):
        for index, got in enumerate(link.exchange(jobs)):
            assert got == replies(jobs[index])
            if index == seed:
                pipe.simulation.tick(37 * seed)
                reset(pipe)
    with pytest.raises(BoardReset):
        list(link.exchange([SMALL]))
    link.reconnect()
    check(link, jobs)


@pytest.mark.parametrize("mismatch", [0.98, 1.02])
def test_a_mismatched_rate_costs_nothing(mismatch):
    link = Link(board(int(BAUD * mismatch)))
    check(link, random_jobs(0, 10))
    assert link.retries == 0


@pytest.mark.parametrize("baud", [115_200, BAUD // 2, BAUD * 2])
def test_a_wrong_rate_is_an_error(baud):
    with pytest.raises(TargetError, match=f"at {baud} baud"):
        Link(board(baud))


@pytest.mark.parametrize("program", [mode(clear=True) + bytes(400), mode(clear=True, fill=4) + bytes(100)])
def test_latency_is_hidden(program):
    link = Link(pipe := FaultyPipe(board(), latency=0.016))
    times = [pipe.now() for _ in link.exchange([[program]] * 160)]
    busiest = max(len(program), len(replies([program])[0]))
    assert 120 * busiest * 10 / BAUD > 0.93 * (times[-1] - times[-121])
    assert link.retries == 0


def welcome(status):
    def answer(written):
        hellos = frames.Decoder().feed(written)
        return b"".join(Frame(frames.CONTROL, hello.payload + status).encode() for hello in hellos)

    return answer


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda written: b"", "does not answer"),
        (lambda written: written, "no answer"),
        (lambda written: b"$GPGGA,,,\r\n", "no answer"),
        (lambda written: bytes(range(256)), "no answer"),
        (lambda written: Frame(3, b"stale").encode(), "no answer"),
        (lambda written: bytes([frames.BUSY]) * 100, "too long"),
        (welcome(bytes([frames.VERSION + 1, 11]) + b"more"), f"protocol version {frames.VERSION + 1}"),
    ],
)
def test_a_stranger_on_the_port_is_a_prompt_error(answer, message):
    with pytest.raises(TargetError, match=message):
        Link(pipe := Scripted(answer))
    assert pipe.closed and pipe.now() < 11


def test_a_board_that_falls_silent_is_a_prompt_error():
    link = Link(pipe := Scripted(welcome(bytes([frames.VERSION, 11, 1]))))
    pipe.answer = lambda written: b""
    with pytest.raises(TargetError, match="does not answer"):
        list(link.exchange([SMALL]))
    assert pipe.now() < 1
