"""A session with a chip, over a pipe that may damage bytes."""

import secrets
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from thinwire.golden.errors import TargetError
from thinwire.golden.machine import frames
from thinwire.golden.machine.frames import CONTROL, Decoder, Frame, Status
from thinwire.golden.machine.job import malformed
from thinwire.link.pipes import Pipe
from thinwire.link.schedule import Schedule

_NONCE_BYTES = 6
_POLL_ROOM = 4 * frames.stored_size(bytes(_NONCE_BYTES))  # Kept free in the chip's buffer.

# The silence, in seconds, after which the chip is polled: longer than its keep-alive and a bridge's latency.
_DIRECT_QUIET = 0.002
_SERIAL_QUIET = 0.025

# After a rest of so many seconds, another host may have had the chip.
_REST = 0.02

_MAX_POLLS = 24
_MAX_RESENDS = 40
_MAX_BUSY = 1 << 16  # Keep-alives in a row: 2**32 clocks.
# Seconds of bytes that bring no answer. In a session they may be a long reply on a slow line.
_HELLO_NOISE = 10.0
_SESSION_NOISE = 120.0


class BoardReset(TargetError):
    """A reset, or another host, has cost the chip its state. `Link.reconnect` starts a new session."""


class Link:
    """Runs programs on the chip at the far end of `pipe`, whatever happens to the bytes on the way.

    Making one shakes hands. Every call gives the right replies or raises a `TargetError`, in bounded time.
    `nonce` fixes the session's random number, to make a simulation repeatable.

    `version` and `buffer` are the chip's. `bytes_sent` and `bytes_received` count the wire's bytes, and
    `retries` the times that programs were sent again or a job was replayed.
    """

    def __init__(self, pipe: Pipe, *, nonce: int | None = None) -> None:
        self.pipe = pipe
        self.bytes_sent = self.bytes_received = self.retries = 0
        self.version = self.buffer = 0
        self._nonce = secrets.randbits(8 * _NONCE_BYTES) if nonce is None else nonce
        self._decoder = Decoder()
        self._arrived: deque[Frame | None] = deque()
        self._sequence: int | None = None  # What the chip expects; None while anything may be in flight.
        self._schedule: Schedule | None = None
        self._heard = pipe.now()

        quiet = _DIRECT_QUIET if pipe.baud is None else _SERIAL_QUIET + 200 / pipe.baud
        self._patience: float = max(getattr(pipe, "patience", 0), 8 * quiet)
        self._quiet = max(quiet, self._patience / 40)
        self._busy, self._noise = 0, 0.0  # In the present wait for an answer.
        try:
            self.reconnect()
        except BaseException:
            pipe.close()
            raise

    def reconnect(self) -> None:
        """Start a new session, as is needed after `BoardReset`."""
        self._schedule = self._sequence = None
        expected, status = self._ask(frames.HELLO)
        self.version, buffer_bits = status[:2]
        if self.version != frames.VERSION:
            raise TargetError(
                f"the board speaks protocol version {self.version}, and this driver {frames.VERSION}; "
                "build and flash its bitstream again"
            )
        self.buffer = 1 << buffer_bits
        if self.buffer < _POLL_ROOM + frames.stored_size(bytes(frames.MAX_PAYLOAD)):
            raise malformed()
        self._sequence = expected

    def exchange(self, jobs: Iterable[Sequence[bytes]]) -> Iterator[list[bytes]]:
        """Run each job's programs, and yield its replies, in the order of `jobs`.

        Jobs are taken only as there is room for them. A job's programs run one after another, with none
        between. If a reply is lost the job runs again, perhaps after later ones: it must be safe to repeat.

        If the iterator is dropped, the next exchange cancels the programs that have not started.
        """
        self._schedule = None
        sequence = self._resume()
        self._schedule = schedule = Schedule(jobs, window=self.buffer - _POLL_ROOM, sequence=sequence)
        resends = 0
        while True:
            data = b"".join(frame.encode() for frame in schedule.frames())
            self._check_turn(schedule)
            if data:
                self._send(data)
            if not schedule.in_flight:
                self._sequence = schedule.sequence
                yield from schedule.finished()
                return
            # The line is kept full first, so that the chip works while the caller does.
            for replies in schedule.finished():
                yield replies
                self._check_turn(schedule)
            sequence, replays = schedule.sequence, schedule.replays
            self._collect(schedule)
            self.retries += schedule.replays - replays
            resends = resends + 1 if schedule.sequence == sequence else 0
            if resends > _MAX_RESENDS:
                raise TargetError("programs keep reaching the board damaged; try a lower baud rate")

    def close(self) -> None:
        """Close the pipe."""
        self.pipe.close()

    def _resume(self) -> int:
        """The number of the next program. The chip is asked, unless it has only just finished the last."""
        known, self._sequence = self._sequence, None
        if known is not None and self.pipe.now() - self._heard < _REST:
            return known
        expected = self._poll()
        if known not in (None, expected):
            raise BoardReset("another program has used the board, which has lost what it held")
        return expected

    def _check_turn(self, schedule: Schedule) -> None:
        if self._schedule is not schedule:
            raise TargetError("the target was given other work before this job had finished")

    def _collect(self, schedule: Schedule) -> None:
        """Wait for a reply and take all that have come, or else find out what was lost."""
        self._busy, self._noise = 0, 0.0
        answered = False
        while self._arrived or not answered:
            if not self._wait(self._quiet):
                self._recover(schedule, timed_out=True)
                return
            frame = self._arrived.popleft()
            if frame is None:
                # Later replies show which one this was. If none is due, there is no point in waiting.
                lost = schedule.in_flight == 1
            elif frame.header & CONTROL:
                lost = len(frame.payload) == len(Status._fields)  # A refusal, not a poll's second answer.
            else:
                schedule.answer(frame)
                answered, lost = True, False
            if lost:
                self._recover(schedule)
                return

    def _recover(self, schedule: Schedule, timed_out: bool = False) -> None:
        before = schedule.in_flight
        expected = self._poll(schedule.answer)
        if timed_out and schedule.in_flight < before:  # The board was only slow.
            self._quiet = min(2 * self._quiet, self._patience / 2)
        self.retries += (expected - schedule.sequence) % frames.SEQUENCES < schedule.in_flight
        schedule.rewind(expected)

    def _poll(self, on_reply: Callable[[Frame], None] | None = None) -> int:
        """Bring the chip to rest, and return the sequence number that it expects."""
        expected, status = self._ask(frames.POLL, on_reply)
        if len(status) != len(Status._fields):
            raise malformed()
        if not Status(*status).session:
            raise BoardReset("the board was reset, and has lost what it held")
        return expected

    def _ask(self, header: int, on_reply: Callable[[Frame], None] | None = None) -> tuple[int, bytes]:
        """Send a control frame until it is answered. Nothing older can follow the answer."""
        self._nonce = (self._nonce + 1) % (1 << 8 * _NONCE_BYTES)
        nonce = self._nonce.to_bytes(_NONCE_BYTES, "little")
        noise = _HELLO_NOISE if header == frames.HELLO else _SESSION_NOISE
        self._busy, self._noise = 0, 0.0
        at_start, silence = self.bytes_received, 0.0
        for _ in range(_MAX_POLLS):
            before = self.bytes_received
            timeout = min(max(self._quiet, silence / 2), self._patience - silence)
            self._send(Frame(header, nonce).encode())
            while self._wait(timeout, noise):
                if (frame := self._arrived.popleft()) is None:
                    continue
                if not frame.header & CONTROL:
                    if on_reply:
                        on_reply(frame)
                elif frame.payload.startswith(nonce) and len(frame.payload) >= _NONCE_BYTES + 2:
                    return frame.header ^ CONTROL, frame.payload[_NONCE_BYTES:]
            silence = silence + timeout if self.bytes_received == before else 0.0
            if silence >= self._patience:
                break
        raise self._no_answer(garbled=self.bytes_received > at_start and header == frames.HELLO)

    def _send(self, data: bytes) -> None:
        # The first byte ends whatever noise or an interrupted write has left on the line.
        self.pipe.write(bytes([frames.END]) + data)
        self.bytes_sent += 1 + len(data)

    def _wait(self, timeout: float, noise: float = _SESSION_NOISE) -> bool:
        """Read until a frame has arrived, sound or not. False if the line is silent for `timeout` first."""
        while not self._arrived:
            start = self.pipe.now()
            if not (data := self.pipe.read(timeout)):
                return False
            self.bytes_received += len(data)
            self._heard = self.pipe.now()
            self._arrived.extend(self._decoder.feed(data))
            if data.count(frames.BUSY) == len(data):
                self._busy += len(data)
            else:
                self._noise += self._heard - start
            if self._busy > _MAX_BUSY:
                raise TargetError("the board has been busy with one program for too long; reset it")
            if self._noise > noise:
                raise self._no_answer(garbled=True)
        return True

    def _no_answer(self, garbled: bool) -> TargetError:
        rate = f" at {self.pipe.baud} baud" if self.pipe.baud else ""
        what = "sends bytes that are no answer" if garbled else "does not answer"
        return TargetError(
            f"the board {what}{rate}; check its cable and its bitstream, "
            "and give the baud rate that it was built for (--baud, or baud=)"
        )
