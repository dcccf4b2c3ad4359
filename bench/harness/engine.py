"""The clocks that the accelerator takes to thin from slot to slot, back to back."""

from bisect import bisect_left

import thinwire as tw
from thinwire.driver.chip import Chip
from thinwire.golden.machine import isa
from thinwire.golden.machine.compiler import set_up
from thinwire.golden.machine.isa import Opcode, Register, Status
from thinwire.golden.machine.job import Job, read_vectors
from thinwire.golden.machine.pool import Pool
from thinwire.golden.thinning.choice import choose_k
from thinwire.golden.thinning.requests import ToOnes
from thinwire.link import Link

VECTORS, ROUNDS = 5, 16


def thinning_cycles(link: Link, limits: isa.Limits, n: int, k: int, label: int = 1) -> float:
    """The mean for vectors of 2% density, thinned to the number of ones for which the chip chooses `k`.

    It includes fetching the instruction, choosing K, counting, and any further pass that the count asks for.
    """
    space, pool = tw.Space(n, n // 50), Pool(limits, n)
    targets = range(1, space.m)
    ones = targets[bisect_left(targets, -k, key=lambda t: -choose_k(n, space.m, space.m, t, False))]
    if choose_k(n, space.m, space.m, ones, False) != k:
        raise RuntimeError(f"no target gives K={k}")
    asked, names = ToOnes("subtractive", label, ones), [str(slot) for slot in range(VECTORS)]

    def run(job: Job) -> bytes:
        (replies,) = link.exchange([job.programs])
        if any(reply[-1] != Status.OK for reply in replies):
            raise RuntimeError("the chip refused the benchmark")
        return b"".join(reply[:-1] for reply in replies)

    loading, thinning, reading = set_up(pool, space.schedule), Job(pool), Job(pool)
    loading.set(Register.ATOM_ONES, space.m)
    loading.set(Register.TARGET, asked.ones)
    loading.set(Register.MOST, asked.most)
    loading.set(Register.LEAST, asked.least)
    offset = space.schedule.run(label, 1).offset - space.schedule.margin
    for slot, name in enumerate(names):
        loading.emit(Opcode.ATOM, slot=slot, key=space.key(name.encode()))
        reading.get(VECTORS + slot)
    for slot in [*range(VECTORS)] * ROUNDS:
        thinning.emit(Opcode.THIN, slot=VECTORS + slot, a=slot, b=slot, offset=offset, wide=1 - label % 2)

    chip = Chip(link, space)
    run(loading)
    before = chip.stats().cycles
    run(thinning)
    cycles = chip.stats().cycles - before
    model = tw.connect("golden", space)
    expected = model.thin(model.atoms(names), label=label, ones=ones)
    if tw.Vectors(space, read_vectors(pool, run(reading), VECTORS)) != expected:
        raise RuntimeError("the chip's result is wrong")
    return cycles / (VECTORS * ROUNDS)
