"""The compiler's book of which slot holds what."""

from thinwire.golden.errors import TargetError


class Slots:
    """A slot is held while something waits to read it. After that it keeps its step until it is needed."""

    def __init__(self, count: int) -> None:
        self._holds = [0] * count
        self._steps: dict[int, int] = {}
        self._slots: dict[int, int] = {}
        self._free = dict.fromkeys(range(count))
        """The slots that nothing holds, from the longest unused."""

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
            self._free[slot] = None

    def take(self) -> int:
        """Hold a slot to write to: an empty one if possible."""
        if not self._free:
            raise TargetError(
                f"this structure needs more than the {len(self._holds)} slots that the target has at this n"
            )
        slot = next((slot for slot in self._free if slot not in self._steps), next(iter(self._free)))
        if slot in self._steps:
            del self._slots[self._steps.pop(slot)]
        return self.hold(slot)

    def replace(self, slot: int) -> int:
        """Release an operand and take a slot for the result. The chip lets them be the same."""
        self.release(slot)
        return self.take()

    def label(self, slot: int, step: int) -> None:
        self._steps[slot], self._slots[step] = step, slot
