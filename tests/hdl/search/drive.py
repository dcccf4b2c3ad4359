"""Runs a component's streams in Amaranth's simulator."""

import random

from amaranth.sim import Simulator


def simulate(dut, bench, *background):
    sim = Simulator(dut)
    sim.add_clock(1e-6)
    sim.add_testbench(bench)
    for task in background:
        sim.add_testbench(task, background=True)
    sim.run()


async def send(ctx, port, payload):
    ctx.set(port.payload, payload)
    ctx.set(port.valid, 1)
    await ctx.tick().until(port.ready)
    ctx.set(port.valid, 0)


def exchange(dut, beats, answers, *, pause=0.0, stall=0.0, limit=20_000):
    """Sends `beats` to `dut.i`, and returns so many `answers` from `dut.o`, each as (clock, payload)."""
    rng = random.Random(0)
    seen = []

    async def source(ctx):
        for beat in beats:
            while rng.random() < pause:
                await ctx.tick()
            await send(ctx, dut.i, beat)

    async def sink(ctx):
        for clock in range(limit):
            ctx.set(dut.o.ready, rng.random() >= stall)
            _, _, moved, payload = await ctx.tick().sample(dut.o.valid & dut.o.ready, dut.o.payload)
            if moved:
                seen.append((clock, payload))
            if len(seen) == answers:
                return
        raise AssertionError(f"only {len(seen)} of {answers} answers came")

    simulate(dut, sink, source)
    return seen
