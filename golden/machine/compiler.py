"""From the steps of a plan to instructions."""

from collections.abc import Generator, Iterator, Sequence

import numpy as np

from thinwire.golden.codes.packed import WORD
from thinwire.golden.encodings.plan import Atom, Given, Plan, Superpose
from thinwire.golden.errors import TargetError
from thinwire.golden.machine.isa import Combine, Opcode, Register
from thinwire.golden.machine.job import Job
from thinwire.golden.machine.pool import Pool
from thinwire.golden.machine.slots import Readers, Slots
from thinwire.golden.thinning.requests import ByShifts, ToOnes
from thinwire.golden.thinning.schedule import STRIDES, Run, Schedule

_Compilation = Generator[int, int, int]
"""Yields each step that it needs, is sent the slot that then holds it, and returns its own slot."""

_REPEATS = 64
"""A shared step that has lost its slot is computed again, but not more than so often on average."""


def set_up(pool: Pool, schedule: Schedule) -> Job:
    """The job that loads a space. It must have run before any other."""
    job = Job(pool)
    job.set(Register.N, schedule.n)
    job.set(Register.MARGIN, schedule.margin)
    job.set(Register.SPAN_MASK, schedule.span - 1)
    job.set(Register.STEP, schedule.step)
    job.set(Register.ROOM, schedule.room)
    return job


def compile_plan(pool: Pool, plan: Plan, results: Sequence[int], *, counts: bool = False) -> Iterator[Job]:
    """Jobs that reply with the vectors of the given steps, or with their `counts` of ones."""
    needs, readers = _slots_needed(plan), Readers(plan)
    compiler = _Compiler(pool, plan, needs, readers)
    for step in results:
        slot = compiler.compile(step)
        if counts:
            compiler.job.count(slot)
        else:
            compiler.job.get(slot)
        compiler.slots.release(slot)
        if compiler.job.full:
            yield compiler.job
            compiler = _Compiler(pool, plan, needs, readers)
    if compiler.job.programs:
        yield compiler.job


def _slots_needed(plan: Plan) -> list[int]:
    """For each step, about how many slots it takes when its neediest input is computed first."""
    needs: list[int] = []
    for _, inputs in plan.steps:
        first, second, *_ = [*sorted((needs[source] for source in inputs), reverse=True), 0, 0]
        needs.append(max(first, second + 1))
    return needs


class _Compiler:
    """Writes one job. Slots keep their steps for as long as there is room, so shared steps are reused."""

    def __init__(self, pool: Pool, plan: Plan, needs: Sequence[int], readers: Readers) -> None:
        self.job, self.slots = Job(pool), Slots(pool.slots, readers)
        self._plan, self._needs, self._readers = plan, needs, readers

    def compile(self, root: int) -> int:
        """Bring a step into a slot, which the caller must release. Deep plans need no deep Python stack."""
        stack: list[tuple[int, _Compilation]] = []
        allowance = _REPEATS * len(self._plan.steps)
        wanted = root
        while True:
            slot = self.slots.find(wanted)
            if slot is None:
                stack.append((wanted, self._step(wanted)))
                allowance -= 1
                if allowance < 0:
                    raise TargetError("this graph shares more nodes than the target has slots to keep")
            while stack:
                step, compilation = stack[-1]
                if slot is not None:
                    self._readers.served(wanted, step)
                try:
                    wanted = next(compilation) if slot is None else compilation.send(slot)
                    break
                except StopIteration as finished:
                    slot, wanted = finished.value, step
                    self.slots.label(finished.value, step)
                    stack.pop()
            else:
                assert slot is not None
                return slot

    def _step(self, step: int) -> _Compilation:
        operation, inputs = self._plan.steps[step]
        if isinstance(operation, Atom):
            self.job.set(Register.ATOM_ONES, operation.ones)
            self.job.emit(Opcode.ATOM, slot=(slot := self.slots.take()), key=operation.key)
            return slot
        if isinstance(operation, Given):
            self.job.emit(Opcode.OPEN, slot=(slot := self.slots.take()))
            self.job.send(np.frombuffer(operation.data, WORD))
            return slot
        if isinstance(operation, Superpose):
            return (yield from self._superpose(inputs, operation.shifts))
        z = yield inputs[0]
        context = yield inputs[-1]
        if isinstance(operation, ByShifts):
            return self._by_shifts(z, context, operation)
        return self._to_ones(z, context, operation, hetero=len(inputs) > 1)

    def _superpose(self, inputs: Sequence[int], shifts: Sequence[int]) -> _Compilation:
        parts = list(zip(inputs, shifts, strict=True))
        # The neediest part goes first, while no slot is taken by the union so far.
        first = max(range(len(parts)), key=lambda part: self._needs[inputs[part]])
        source, shift = parts.pop(first)
        union = yield source
        if shift or not parts:
            union = self._combine(Combine.COPY, None, union, Run(shift))
        for source, shift in parts:
            union = self._combine(Combine.OR, union, (yield source), Run(shift))
        return union

    def _by_shifts(self, z: int, context: int, request: ByShifts) -> int:
        combine = Combine.AND if request.mode == "additive" else Combine.AND_NOT
        if len(request.runs) == 1:
            return self._combine(combine, z, context, request.runs[0])
        self.job.emit(Opcode.OPEN, slot=(shifted := self.slots.take()))
        for run in request.runs:
            shifted = self._combine(Combine.OR, shifted, self.slots.hold(context), run)
        self.slots.release(context)
        return self._combine(combine, z, shifted, Run(0))

    def _to_ones(self, z: int, context: int, request: ToOnes, *, hetero: bool) -> int:
        if hetero and context == z:
            # The chip would take equal slots for auto-thinning, whose context shrinks from pass to pass.
            context = self._combine(Combine.COPY, None, context, Run(0))
        self.job.set(Register.TARGET, request.ones)
        self.job.set(Register.MOST, min(request.most, self._plan.space.n))
        self.job.set(Register.LEAST, request.least)
        self.slots.release(z)
        slot = self.slots.take() if hetero else self.slots.replace(context)
        if hetero:
            self.slots.release(context)
        schedule = self._plan.space.schedule
        run = schedule.run(request.label, 1)
        self.job.emit(
            Opcode.THIN,
            slot=slot,
            a=z,
            b=context,
            offset=run.offset - schedule.margin,
            wide=STRIDES.index(run.stride),
            additive=request.mode == "additive",
            by_count=request.stop == "count",
        )
        return slot

    def _combine(self, combine: Combine, a: int | None, b: int, run: Run) -> int:
        """One pass, in the shortest instruction that says it. It releases `a` and `b`."""
        if a is not None:
            self.slots.release(a)
        slot = self.slots.replace(b)
        fields = {"slot": slot, "a": b if a is None else a, "b": b}
        if run.length > 1:
            wide = STRIDES.index(run.stride)
            self.job.emit(
                Opcode.DILATE, **fields, offset=run.offset, wide=wide, combine=combine, k=run.length
            )
        elif run.offset or combine is not Combine.OR:
            self.job.emit(Opcode.SHIFT, **fields, offset=run.offset, combine=combine)
        else:
            self.job.emit(Opcode.OR, **fields)
        return slot
