"""Checks a compiled module with a core's AXI4-Stream ports against the golden model."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any

from thinwire.golden.errors import InputError
from thinwire.hdl.cores.catalogue import Choice
from thinwire.hdl.export.axi import field_widths
from thinwire.sim.simulation import Simulation
from thinwire.sim.streams.drivers import Scoreboard, Sink, Source, StreamMismatch, Watchdog

MANNERS: list[tuple[float, float, bool]] = [
    (0, 0, False),
    (0.3, 0.3, False),
    (0, 0.7, False),
    (0.7, 0, False),
    (0.1, 0.1, True),
]
"""How often the source pauses, how often the sink does, and whether the sink waits for `valid`."""
SITUATIONS = (
    "packets back to back",
    "a pause within a packet",
    "an output that waits",
    "an input that waits",
    "a reset within a packet",
    "a packet of the wrong length",
)
PACKETS, RESET_CLOCKS = 16, 1
_WORDS, _MOST_ROUNDS = 20_000, 40


@dataclass
class CoreOutcome:
    cases: int = 0
    """The packets that came out right."""
    cycles: int = 0
    situations: Counter[str] = field(default_factory=Counter)
    round: int = 0
    mismatch: str | None = None


class CoreCheck:
    """Runs rounds of golden traffic through `simulation`, which is to behave as the core `choice`.

    A thinner or counter without `m_axis_tuser` cannot flag a packet of the wrong length, and is sent none.
    """

    def __init__(self, simulation: Simulation, choice: Choice) -> None:
        self._sim, self._choice = simulation, choice
        core = choice.build()
        self._in, self._out = field_widths(core.i), field_widths(core.o)
        self._words: int = getattr(core, "words", 1)
        self._plain = (
            "user" in self._out and "user" not in self._in and "m_axis_tuser" not in simulation.ports
        )
        if self._plain:
            del self._out["user"]
        wanted = {"rst": (True, 1)}
        for side, fields, inward in ("s", self._in, True), ("m", self._out, False):
            wanted |= {
                f"{side}_axis_t{name}": (inward, bits) for name, bits in {**fields, "valid": 1}.items()
            }
            wanted[f"{side}_axis_tready"] = not inward, 1
        for name, (inward, bits) in wanted.items():
            if name not in simulation.ports or simulation.ports[name][1:] != (inward, bits):
                way = "input" if inward else "output"
                raise InputError(f"a {choice.name} with these options needs the {bits}-bit {way} {name}")

    def rounds(self) -> range:
        """Every manner of stalling at least once, and more of them for short vectors."""
        return range(min(max(_WORDS // (PACKETS * self._words), len(MANNERS)), _MOST_ROUNDS))

    def run(
        self, *, seed: int = 0, only: int | None = None, starting: Callable[[str], object] = lambda name: None
    ) -> CoreOutcome:
        """Run every round, or `only` one, up to the first mismatch. Each starts with a reset."""
        outcome = CoreOutcome()
        try:
            for outcome.round in self.rounds() if only is None else [only]:
                starting(f"round {outcome.round}")
                self._round(outcome, Random(f"{seed} {outcome.round}"))
        except StreamMismatch as mismatch:
            outcome.mismatch = f"on clock {self._sim.cycles:,}, {mismatch}"
        outcome.cycles = self._sim.cycles
        return outcome

    def _round(self, outcome: CoreOutcome, rng: Random) -> None:
        traffic = self._choice.traffic(seed=rng.getrandbits(32), packets=PACKETS)
        given, expected, seen = traffic.given, traffic.expected, set()
        if "last" in self._in and "user" not in self._in:
            pairs = list(zip(_packets(given, self._in), _packets(expected, self._out), strict=True))
            pairs = [pair for pair in pairs if len(pair[0]) == self._words or not self._plain]
            # A core may treat odd and even packets differently, so each kind must come in every place.
            rng.shuffle(pairs)
            given, expected = (
                [word for packet in side for word in packet] for side in zip(*pairs, strict=True)
            )
        if self._misfits(given, expected):
            seen.add("a packet of the wrong length")
        source_stall, sink_stall, wary = MANNERS[outcome.round % len(MANNERS)]
        # Every other round has a false start, which the next reset must wipe out.
        for cut in [rng.randint(1, len(given)), None] if outcome.round % 2 else [None]:
            source = Source(given, sum(self._in.values()), stall=source_stall, seed=rng.getrandbits(32))
            scoreboard = Scoreboard(expected, self._out)
            self._reset()
            self._exchange(
                source, Sink(scoreboard, stall=sink_stall, seed=rng.getrandbits(32), wary=wary), cut, seen
            )
        outcome.cases += scoreboard.packet or 1
        outcome.situations.update(seen)

    def _misfits(self, given: list[int], expected: list[int]) -> bool:
        if "user" in self._out:
            return any(word >> self._out["data"] + 1 for word in expected)
        return "last" in self._in and len(set(map(len, _packets(given, self._in)))) > 1

    def _reset(self) -> None:
        sim = self._sim
        sim["rst"], sim["s_axis_tvalid"], sim["m_axis_tready"] = 1, 0, 0
        sim.tick(RESET_CLOCKS)
        sim["rst"] = 0

    def _exchange(self, source: Source, sink: Sink, cut: int | None, seen: set[str]) -> None:
        """Run until all words have passed, or only until `cut` of them have gone in."""
        sim, stop = self._sim, None if cut is None else len(source.words) - cut
        patience = 10_000 + 200 * self._words
        watchdog = Watchdog(source, sink, patience=patience, linger=100 + 2 * self._words)
        moved, within, just_ended = True, False, False
        while not watchdog.finished(moved):
            valid, word = source.drive()
            sim["s_axis_tvalid"], sim["m_axis_tready"] = valid, sink.drive()
            fields = dict(_split(word, self._in))
            for name, value in fields.items():
                sim[f"s_axis_t{name}"] = value
            sim.tick()
            offered, payload = sim["m_axis_tvalid"], 0
            for name, bits in reversed(self._out.items()) if offered else ():
                payload = payload << bits | sim[f"m_axis_t{name}"]
            taken, given = source.observe(sim["s_axis_tready"]), sink.observe(offered, payload)
            met = just_ended and valid, within and not valid, offered and not given, valid and not taken
            seen.update(name for name, holds in zip(SITUATIONS, met, strict=False) if holds)
            just_ended = taken and bool(fields.get("last"))
            moved, within = taken or given, (within or taken) and not just_ended
            if len(source.words) == stop:
                seen.update(["a reset within a packet"] * within)
                return


def _split(word: int, fields: Mapping[str, int]) -> Iterator[tuple[str, int]]:
    for name, bits in fields.items():
        word, value = divmod(word, 1 << bits)
        yield name, value


def _packets(words: list[int], fields: Mapping[str, Any]) -> Iterator[list[int]]:
    start = 0
    for end, word in enumerate(words, 1):
        if word >> fields["data"] & 1:
            yield words[start:end]
            start = end
