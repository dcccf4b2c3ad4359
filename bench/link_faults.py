"""Seeded fault cases: the real driver and the simulated accelerator, held against the golden model."""

import errno
import os
import random
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import cache, partial
from typing import Any, NamedTuple
from unittest import mock

import numpy as np

import thinwire as tw
from thinwire.driver.chip import Chip
from thinwire.golden.machine import frames
from thinwire.link import Link, Pipe, SerialPipe
from thinwire.sim.faults import KINDS, FaultyPipe, Rig
from thinwire.sim.pipes import StreamPipe, UartPipe
from thinwire.sim.targets import recipe

BOARD = "icebreaker"
RIGHT, ERROR = "right", "error"
FORMS = ["f(a, b)", "g(r=a, s=h(c))", "{a, b, c}", "f(b, a)", "f(g(d), e)", "h(r=f(a, b), d)"]
_recipe = cache(recipe)  # Spares hashing the sources for every case.


class WrongAnswer(Exception):
    pass


class Outcome(NamedTuple):
    result: str
    seconds: float
    """Simulated, until the answer or the error."""


class Case:
    """A board, and seeded work to do on it."""

    def __init__(self, seed: str, board: str | None) -> None:
        self.random = rng = random.Random(seed)
        self.rig = Rig(partial(UartPipe if board else StreamPipe, _recipe(board, None)))
        self.space = tw.Space(rng.randrange(400, 700), 12, rng.getrandbits(32))
        # The board holds 96 items, so some indexes are paged.
        count = rng.choice([9, 20, 20, 110])
        self._bits = np.random.default_rng(self.space.seed).random((count, self.space.n))
        self._bits = self._bits < np.resize([0.2, *[0.02] * 9], count)[:, None]
        self._forms = rng.sample(FORMS, 3)
        self._indexes: dict[tw.Device, tw.Index] = {}
        self._expected = self._answers(tw.connect("golden", self.space))

    def connect(self, pipe: Pipe | None = None, space: tw.Space | None = None) -> tw.Device:
        link = Link(pipe or self.rig, nonce=self.random.getrandbits(48))
        return tw.Device("rig", space or self.space, Chip(link, space or self.space))

    def _answers(self, device: tw.Device) -> list[Any]:
        bits = self._bits
        # The index is kept, so that the driver may trust what it left on the chip.
        index = self._indexes.setdefault(device, device.index(bits))
        return [
            index.search(bits[:3], k=2),
            self._nested(device),
            device.encode(self._forms[:2], "digest"),
            device.thin(bits[:2], k=3),
            device.overlap(bits[:2], bits[2]).tolist(),
            # An item that was stored twice, or not at all, shows in the whole ranking.
            index.search(bits[-1], k=20),
        ]

    def _nested(self, device: tw.Device) -> object:
        """In so small a space a thinning may fail, and must then fail on every target."""
        try:
            return device.encode(self._forms, "nested")
        except tw.ThinningError:
            return None

    def work(self, device: tw.Device) -> None:
        if self._answers(device) != self._expected:
            raise WrongAnswer

    def work_until(self, device: tw.Device, event: Callable[[], object]) -> None:
        """Work through `event`, which comes at a random byte."""
        self.rig.after(self.random.randrange(1, 3000), event)
        while self.rig.armed:
            self.work(device)

    def pause(self, cycles: int) -> None:
        """Let the board run on, with nobody listening."""
        end = self.rig.now() + cycles / self.rig.board.simulation.clock
        while self.rig.now() < end:
            self.rig.read(end - self.rig.now())


def damage(case: Case, kind: str) -> None:
    """One byte in 10,000, until a fault has struck."""
    rate = case.random.choice([(1e-4, 0.0), (0.0, 1e-4), 1e-4, 1e-4])
    device = case.connect(pipe := FaultyPipe(case.rig, rate=rate, kinds=[kind], seed=case.space.seed))
    case.work(device)
    while not pipe.faults:
        case.work(device)


def heavy_damage(case: Case) -> None:
    rate = 10 ** case.random.uniform(-3, -1.5)
    case.work(case.connect(FaultyPipe(case.rig, rate=rate, seed=case.space.seed)))


def noise(case: Case) -> None:
    junk = case.random.randbytes(case.random.randrange(1, 600))
    case.rig.write(case.random.choice([junk, b"AT+GCAP\r" * 9, junk + bytes([frames.ESCAPE])]))
    with mock.patch.object(case.rig, "read", side_effect=_first(junk, case.rig.read)):
        device = case.connect()
    case.work(device)


def _first(data: bytes, read: Callable[[float], bytes]) -> Callable[[float], bytes]:
    waiting = [data]
    return lambda timeout: waiting.pop() if waiting else read(timeout)


def other_rate(case: Case, factors: list[float]) -> None:
    baud = case.rig.baud or 0
    case.rig.set_baud(round(baud * case.random.choice(factors)))
    try:
        case.work(case.connect())
    finally:
        case.rig.set_baud(baud)


def _interrupt() -> None:
    raise KeyboardInterrupt


def killed_host(case: Case) -> None:
    with suppress(KeyboardInterrupt):
        case.work_until(case.connect(), _interrupt)
    case.work(case.connect())


def ctrl_c(case: Case) -> None:
    """The same connection goes on afterwards."""
    with suppress(KeyboardInterrupt):
        case.work_until(device := case.connect(), _interrupt)
    case.work(device)


def reset(case: Case) -> None:
    def late_reset() -> None:
        case.pause(case.random.randrange(3000))
        case.random.choice([case.rig.reset, case.rig.power_cycle])()

    case.work_until(device := case.connect(), late_reset)
    case.work(device)


def ctrl_c_after_reset(case: Case) -> None:
    """The interrupt comes while the driver is finding out, or starting over."""
    case.work(device := case.connect())
    case.rig.power_cycle()
    case.rig.after(case.random.randrange(1, 400), _interrupt)
    with suppress(KeyboardInterrupt):
        case.work(device)
    case.work(device)


def unplugged(case: Case) -> None:
    try:
        case.work_until(device := case.connect(), case.rig.unplug)
        case.work(device)
    finally:
        case.rig.power_cycle()


def other_host(case: Case) -> None:
    """Between two calls, it ignores the port's lock and stores items of another space."""
    case.work(device := case.connect())
    other = case.connect(space=tw.Space(300, 9))
    other.index(FORMS[: case.random.randint(1, 6)]).search(FORMS[0])
    # A host takes some tens of milliseconds to come and go.
    case.pause(round(0.02 * case.rig.board.simulation.clock))
    case.work(device)


def invalid_command(case: Case) -> None:
    programs = [case.random.randbytes(case.random.randrange(1, 12)) for _ in range(4)]
    *_, (refusal,) = Link(case.rig, nonce=0).exchange([program] for program in [*programs, b"\0"])
    if refusal != bytes([1]):
        raise WrongAnswer
    case.work(case.connect())


def other_version(case: Case) -> None:
    """There is only one version so far, so the status is altered on its way."""
    version = bytes([(frames.VERSION + case.random.randrange(1, 256)) % 256])
    case.rig.rewrite = lambda frame: frame._replace(payload=frame.payload[:-3] + version + frame.payload[-2:])
    try:
        case.work(case.connect())
    finally:
        case.rig.rewrite = None


def bad_port(case: Case) -> None:
    with ExitStack() as stack:
        for end in (ends := os.openpty()):
            stack.callback(os.close, end)
        port, fault = os.ttyname(ends[1]), case.random.choice(["busy", "missing", "not permitted"])
        if fault == "busy":
            stack.enter_context(closing(SerialPipe(port, 115_200)))
        elif fault == "missing":
            port += "-missing"
        else:  # Taking the port's permissions away would not stop root.
            stack.enter_context(mock.patch("os.open", side_effect=PermissionError(errno.EACCES, "denied")))
        tw.connect(port).close()


class Fault(NamedTuple):
    inflict: Callable[[Case], None]
    allowed: tuple[str, ...] = (RIGHT,)
    needs_uart: bool = False


FAULTS = {
    **{f"{kind}, 1 byte in 10,000": Fault(partial(damage, kind=kind)) for kind in KINDS},
    "all four, 1 byte in 1,000 to 1 in 30": Fault(heavy_damage, (RIGHT, ERROR)),
    "noise before the first frame": Fault(noise),
    "rate 2% off": Fault(partial(other_rate, factors=[0.98, 1.02]), needs_uart=True),
    "wrong rate": Fault(partial(other_rate, factors=[0.0384, 0.3072, 0.5, 0.8, 2]), (ERROR,), True),
    "host killed": Fault(killed_host),
    "Ctrl-C": Fault(ctrl_c),
    "reset in mid-job": Fault(reset),
    "Ctrl-C just after a reset": Fault(ctrl_c_after_reset),
    "unplugged in mid-job": Fault(unplugged, (ERROR,)),
    "another host between calls": Fault(other_host),
    "invalid command": Fault(invalid_command),
    "another protocol version": Fault(other_version, (ERROR,)),
    **({"port busy, missing or not permitted": Fault(bad_port, (ERROR,))} if os.name == "posix" else {}),
}


def run_case(name: str, seed: int) -> Outcome:
    """One case, and then a new connection. Raises unless both end as they must.

    Every tenth seed runs on the board's UART pins, and the others on `sim`, unless the fault needs a UART.
    """
    fault = FAULTS[name]
    case = Case(f"{name} {seed}", BOARD if fault.needs_uart or seed % 10 == 0 else None)
    try:
        try:
            fault.inflict(case)
            outcome = Outcome(RIGHT, case.rig.now())
        except tw.TargetError:
            if ERROR not in fault.allowed:
                raise
            outcome = Outcome(ERROR, case.rig.now())
        if outcome.result not in fault.allowed:
            raise WrongAnswer("the fault went unnoticed")
        case.work(case.connect())
    finally:
        case.rig.board.close()
    return outcome
