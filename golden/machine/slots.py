"""The compiler's book of which slot holds what."""

from bisect import bisect_left
from math import inf

from thinwire.golden.encodings.plan import Plan
from thinwire.golden.errors import TargetError


class Readers:
    """For each step of a plan, the steps that have yet to read it. Steps run roughly in their order."""

    def __init__(self, plan: Plan) -> None:
        self._waiting: list[list[int]] = [[] for _ in plan.steps]  # Negated, so that the next is the last.
        for step, (_, inputs) in reversed([*enumerate(plan.steps)]):
            for source in inputs:
                self._waiting[source].append(-step)

    def served(self, source: int, reader: int) -> None:
        waiting = self._waiting[source]
        place = bisect_left(waiting, -reader)
        if waiting[place : place + 1] == [-reader]:
            del waiting[place]

    def next(self, source: int) -> float:
        waiting = self._waiting[source]
        return -waiting[-1] if waiting else inf


class Slots:
    """A slot is held while something waits to read it. After that it keeps its step until it is needed."""

    def __init__(self, count: int, readers: Readers) -> None:
        self._readers = readers
        self._holds = [0] * count
        self._steps: dict[int, int] = {}
        self._slots: dict[int, int] = {}
        self._free = dict.fromkeys(range(count), inf)
        """The slots that nothing holds, each with the next reader of its step."""

    def find(self, step: int) -> int | None:
        """Hold the slot of a step, if it has one."""
        slot = self._slots.get(step)
        return None if slot is None else self.hold(slot)

    def hold(self, slot: int) -> int:
        self._holds[slot] += 1
        self._free.pop(slot, None)
        return slot

    def release(self, slot: int) -> None:
        self._holds[slot] -= 1
        if not self._holds[slot]:
            self._free[slot] = self._readers.next(self._steps[slot]) if slot in self._steps else inf

    def take(self) -> int:
        """Hold a slot to write to: the one whose step is needed last, if at all (Belady's rule)."""
        if not self._free:
            raise TargetError(
                f"this structure needs more than the {len(self._holds)} slots that the target has at this n"
            )
        slot = max(self._free, key=self._free.__getitem__)
        if slot in self._steps:
            del self._slots[self._steps.pop(slot)]
        return self.hold(slot)

    def replace(self, slot: int) -> int:
        """Release an operand and take a slot for the result. The chip lets them be the same."""
        self.release(slot)
        return self.take()

    def label(self, slot: int, step: int) -> None:
        self._steps[slot], self._slots[step] = step, slot
