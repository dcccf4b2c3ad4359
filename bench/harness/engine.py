"""The clocks that the accelerator takes to thin from slot to slot, back to back."""

import numpy as np

import thinwire as tw
from thinwire.driver.chip import Chip
from thinwire.golden.machine import isa
from thinwire.golden.machine.compiler import set_up
from thinwire.golden.machine.isa import Opcode, Register, Status
from thinwire.golden.machine.job import Job, read_records, read_vectors
from thinwire.golden.machine.pool import Pool
from thinwire.golden.thinning.choice import choose_k
from thinwire.golden.thinning.requests import ToOnes
from thinwire.link import Link

VECTORS, ROUNDS = 5, 8


def thinning_cycles(
    link: Link, limits: isa.Limits, n: int, k: int, label: int = 1, *, trim: bool = False, batches: int = 1
) -> float:
    """The mean for vectors of 2% density, thinned to a number of ones for which the chip chooses `k`.

    It includes fetching the instruction, choosing K and counting. With `trim`, it also includes the further
    passes for results that are too dense. Every count is checked, and the first batch's bits.
    """
    space, pool = tw.Space(n, n // 50), Pool(limits, n)
    targets = [ones for ones in range(1, space.m) if choose_k(n, space.m, space.m, ones, False) == k]
    asked, model = ToOnes("subtractive", label, targets[len(targets) // 2]), tw.connect("golden", space)
    offset = space.schedule.run(label, 1).offset - space.schedule.margin

    def run(job: Job) -> bytes:
        (replies,) = link.exchange([job.programs])
        if any(reply[-1] != Status.OK for reply in replies):
            raise RuntimeError("the chip refused the benchmark")
        return b"".join(reply[:-1] for reply in replies)

    chip, cycles = Chip(link, space), 0
    for batch in range(batches):
        names = [f"{batch} {slot}" for slot in range(VECTORS)]
        loading, thinning, counting, reading = set_up(pool, space.schedule), Job(pool), Job(pool), Job(pool)
        loading.set(Register.ATOM_ONES, space.m)
        loading.set(Register.TARGET, asked.ones)
        loading.set(Register.MOST, asked.most if trim else space.m - 1)
        loading.set(Register.LEAST, asked.least)
        for slot, name in enumerate(names):
            loading.emit(Opcode.ATOM, slot=slot, key=space.key(name.encode()))
            counting.count(VECTORS + slot)
            reading.get(VECTORS + slot)
        for slot in [*range(VECTORS)] * ROUNDS:
            thinning.emit(Opcode.THIN, slot=VECTORS + slot, a=slot, b=slot, offset=offset, wide=1 - label % 2)
        run(loading)
        before = chip.stats().cycles
        run(thinning)
        cycles += chip.stats().cycles - before

        expected = model.thin(model.atoms(names), label=label, **{"ones": asked.ones} if trim else {"k": k})
        right = np.array_equal(read_records(isa.COUNT_REPLY, run(counting), VECTORS), expected.ones)
        if not right or not (
            batch or np.array_equal(read_vectors(pool, run(reading), VECTORS), expected.rows)
        ):
            raise RuntimeError("the chip's result is wrong")
    return cycles / (batches * VECTORS * ROUNDS)
