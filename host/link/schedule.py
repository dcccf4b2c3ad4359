"""Which program goes next, and what to do when a program or its reply is lost."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from thinwire.golden.errors import InputError, TargetError
from thinwire.golden.machine.frames import MAX_PAYLOAD, SEQUENCES, Frame, stored_size

# At one fault in 10,000 bytes, a reply of 17 kB arrives whole about one time in six.
MAX_FRUITLESS_RUNS = 100


@dataclass(slots=True)
class _Job:
    programs: Sequence[bytes]
    replies: dict[int, bytes] = field(default_factory=dict)
    fruitless_runs: int = 0
    done: bool = False


class Schedule:
    """The state of one exchange: jobs waiting, programs in flight within `window` bytes, replies so far.

    `sequence` is the number that the chip expects next.
    """

    def __init__(self, jobs: Iterable[Sequence[bytes]], *, window: int, sequence: int) -> None:
        self.sequence = sequence  # Of the oldest program in flight.
        self.replays = 0
        self._source = iter(jobs)
        self._room = window
        self._jobs: deque[_Job] = deque()  # Taken from the source and not yet delivered.
        self._to_replay: deque[_Job] = deque()
        self._unsent: deque[tuple[_Job, int]] = deque()
        self._flying: deque[tuple[_Job, int]] = deque()

    @property
    def in_flight(self) -> int:
        """The number of programs sent and not yet accounted for."""
        return len(self._flying)

    def frames(self) -> Iterator[Frame]:
        """The frames that there is room to send now."""
        while len(self._flying) < SEQUENCES - 1 and (self._unsent or self._start_job()):
            job, index = self._unsent[0]
            program = job.programs[index]
            if stored_size(program) > self._room:
                return
            self._room -= stored_size(program)
            sequence = (self.sequence + len(self._flying)) % SEQUENCES
            self._flying.append(self._unsent.popleft())
            yield Frame(sequence, program)

    def answer(self, reply: Frame) -> None:
        """Take a program's reply. The programs before it have run, so their replies are lost."""
        if (reply.header - self.sequence) % SEQUENCES >= len(self._flying):
            return
        while self.sequence != reply.header:
            self._retire(None)
        self._retire(reply.payload)

    def rewind(self, expected: int) -> None:
        """The chip is idle, and has run the programs before `expected`: send the others again."""
        if (expected - self.sequence) % SEQUENCES > len(self._flying):
            raise TargetError(
                "the board has run programs that were not sent here; is another program using it?"
            )
        while self.sequence != expected:
            self._retire(None)
        self._room += sum(stored_size(job.programs[index]) for job, index in self._flying)
        self._unsent.extendleft(reversed(self._flying))
        self._flying.clear()

    def finished(self) -> Iterator[list[bytes]]:
        """The replies of each job that is done, as are all before it."""
        while self._jobs and self._jobs[0].done:
            replies = self._jobs.popleft().replies
            yield [replies[index] for index in range(len(replies))]

    def _start_job(self) -> bool:
        while not self._to_replay:
            programs = next(self._source, None)
            if programs is None:
                return False
            for program in programs:
                if not 1 <= len(program) <= MAX_PAYLOAD:
                    raise InputError(f"a program is 1 to {MAX_PAYLOAD} bytes, not {len(program)}")
            self._jobs.append(_Job(programs, done=not programs))
            if programs:
                return self._queue(self._jobs[-1])
        return self._queue(self._to_replay.popleft())

    def _queue(self, job: _Job) -> bool:
        self._unsent.extend((job, index) for index in range(len(job.programs)))
        return True

    def _retire(self, reply: bytes | None) -> None:
        job, index = self._flying.popleft()
        self.sequence = (self.sequence + 1) % SEQUENCES
        self._room += stored_size(job.programs[index])
        if reply is not None and index not in job.replies:
            job.replies[index] = reply
            job.fruitless_runs = 0
        # A job always runs to its end, even for one missing reply, so that it leaves the chip as it should.
        if index < len(job.programs) - 1:
            return
        job.done = len(job.replies) == len(job.programs)
        if not job.done:
            job.fruitless_runs += 1
            if job.fruitless_runs > MAX_FRUITLESS_RUNS:
                raise TargetError("the board's replies keep arriving damaged; try a lower baud rate")
            self.replays += 1
            self._to_replay.append(job)
