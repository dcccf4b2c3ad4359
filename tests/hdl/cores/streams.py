"""Sends whole payloads through a core in Amaranth's simulator, and checks the handshake on the way."""

import random
from typing import NamedTuple

from amaranth import Value
from amaranth.sim import Simulator


class Seen(NamedTuple):
    words: list
    taken: list
    """The clock on which each word went in."""
    given: list
    """The clock on which each word came out."""


async def pump(ctx, core, words, answers, *, pause=0.0, stall=0.0, clocks=None):
    """Runs until all `answers` have come and nothing more does, or for so many `clocks`."""
    rng, seen = random.Random(1), Seen([], [], [])
    i, o = core.i, core.o
    offering, waiting, quiet = False, None, 0
    for clock in range(clocks or 100_000):
        offering = offering or (len(seen.taken) < len(words) and rng.random() >= pause)
        ctx.set(i.valid, offering)
        ctx.set(
            Value.cast(i.payload),
            words[len(seen.taken)] if offering else rng.getrandbits(i.payload.shape().size),
        )
        ctx.set(o.ready, ready := rng.random() >= stall)
        *_, taken, valid, word = await ctx.tick().sample(i.ready, o.valid, Value.cast(o.payload))
        assert waiting is None or (valid, word) == (1, waiting), "a stalled word changed"
        waiting = word if valid and not ready else None
        if offering and taken:
            seen.taken.append(clock)
            offering = False
        if valid and ready:
            seen.words.append(word)
            seen.given.append(clock)
        quiet += len(seen.words) >= answers and len(seen.taken) == len(words)
        if quiet == 12:
            break
    return seen


def simulate(dut, bench):
    sim, results = Simulator(dut), []

    async def run(ctx):
        results.append(await bench(ctx))

    sim.add_clock(1e-6)
    sim.add_testbench(run)
    sim.run()
    return results[0]


def exchange(core, words, answers, **options):
    return simulate(core, lambda ctx: pump(ctx, core, words, answers, **options))
