"""How the chip's pool of memory is divided between slots and items, for one n."""

from dataclasses import dataclass

from thinwire.golden.errors import TargetError
from thinwire.golden.machine.isa import HIDDEN_SLOTS, SLOTS, Limits


@dataclass(frozen=True)
class Pool:
    """Slots come first, then the items, transposed in groups of `limits.lane`.

    A search needs only one slot. Where memory is short, the items therefore lie over the other slots,
    and have to be loaded again after those are used.
    """

    limits: Limits
    n: int

    def __post_init__(self) -> None:
        if self.n > self.limits.max_n:
            raise TargetError(
                f"n={self.n:,} is too large for this target, which takes up to {self.limits.max_n:,}"
            )

    @property
    def vector_words(self) -> int:
        return -(-self.n // self.limits.width)

    @property
    def vector_lanes(self) -> int:
        return -(-self.n // self.limits.lane)

    @property
    def group_words(self) -> int:
        return self.vector_words * self.limits.lane // self.limits.copies

    @property
    def slots(self) -> int:
        return min(SLOTS, self.limits.words // self.vector_words - self._hidden)

    @property
    def items_overlay_slots(self) -> bool:
        return 4 * self._items_from(SLOTS) < 3 * self._items_from(1)

    @property
    def items(self) -> int:
        """The items that the chip holds at once."""
        return self._items_from(1 if self.items_overlay_slots else SLOTS)

    def group_address(self, group: int) -> int:
        slots = 1 if self.items_overlay_slots else SLOTS
        return (self._hidden + slots) * self.vector_words + group * self.group_words

    @property
    def _hidden(self) -> int:
        return HIDDEN_SLOTS * self.limits.workers

    def _items_from(self, slots: int) -> int:
        free = max(0, self.limits.words - (self._hidden + slots) * self.vector_words)
        return min(self.limits.items, free // self.group_words * self.limits.lane)
