"""Counts a core's clocks in simulation, and checks every word while doing so."""

from typing import Any

from amaranth import Value
from amaranth.sim import Simulator

from thinwire.hdl.cores.traffic import Traffic
from thinwire.sim.simulation import Simulation

PATIENCE = 1 << 20


class _Exchange:
    """Offers a traffic's words without pause, and notes the clock of each word that comes back."""

    def __init__(self, traffic: Traffic) -> None:
        self._traffic, self._sent, self._clock = traffic, 0, 0
        self.clocks: list[int] = []

    def offer(self) -> tuple[int, int] | None:
        """`valid` and the payload for this clock, or None once all answers have come."""
        given = self._traffic.given
        if len(self.clocks) == len(self._traffic.expected):
            return None
        return (1, given[self._sent]) if self._sent < len(given) else (0, 0)

    def note(self, ready: int, valid: int, word: int) -> None:
        self._sent, self._clock = self._sent + ready, self._clock + 1
        if valid and word != self._traffic.expected[len(self.clocks)]:
            raise RuntimeError(f"word {len(self.clocks)} differs from the golden model's")
        if self._clock > PATIENCE:
            raise RuntimeError("the core has stopped")
        self.clocks += [self._clock] * valid


def interpreted(core: Any, traffic: Traffic) -> list[int]:
    """The clock of each word of the answer, from Amaranth's simulator, which suits few and wide words."""
    exchange = _Exchange(traffic)

    async def bench(ctx: Any) -> None:
        ctx.set(core.o.ready, 1)
        while offer := exchange.offer():
            ctx.set(core.i.valid, offer[0])
            ctx.set(Value.cast(core.i.payload), offer[1])
            exchange.note(
                *(await ctx.tick().sample(core.i.ready, core.o.valid, Value.cast(core.o.payload)))[2:]
            )

    simulator = Simulator(core)
    simulator.add_clock(1e-8)
    simulator.add_testbench(bench)
    simulator.run()
    return exchange.clocks


def compiled(core: Any, traffic: Traffic) -> list[int]:
    """The same from the compiled simulator, for long runs."""
    exchange = _Exchange(traffic)
    with Simulation(core) as sim:
        sim["o__ready"] = 1
        while offer := exchange.offer():
            sim["i__valid"], sim["i__payload"] = offer
            sim.tick()
            exchange.note(sim["i__ready"], sim["o__valid"], sim["o__payload"])
    return exchange.clocks
