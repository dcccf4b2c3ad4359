"""How the chip's pool of memory is divided between slots and items, for one n."""

from dataclasses import dataclass
from functools import cached_property

from thinwire.golden.errors import TargetError
from thinwire.golden.machine.isa import HIDDEN_SLOTS, SLOTS, Limits


@dataclass(frozen=True)
class Pool:
    """Slots come first, then the items, transposed in groups of `limits.lane`.

    A search needs only one slot. Where memory is short, the items therefore lie over the other slots, above
    the first or below the last, and have to be loaded again after those are used.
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
        return self._shelf.start < (self._hidden + SLOTS) * self.vector_words

    @property
    def query_slot(self) -> int:
        return 0 if self._shelf.start else self.slots - 1

    @property
    def items(self) -> int:
        """The items that the chip holds at once."""
        return self._items_in(self._shelf)

    def group_address(self, group: int) -> int:
        return self._shelf.start + group * self.group_words

    @property
    def _hidden(self) -> int:
        return HIDDEN_SLOTS * self.limits.workers

    @cached_property
    def _shelf(self) -> range:
        """The words for items. Sharing them with the slots must gain a third to be worth the reloading."""
        apart, above = (range((self._hidden + s) * self.vector_words, self.limits.words) for s in (SLOTS, 1))
        below = range((self._hidden + self.slots - 1) * self.vector_words)
        shared = max(above, below, key=self._items_in)
        return shared if 4 * self._items_in(apart) < 3 * self._items_in(shared) else apart

    def _items_in(self, words: range) -> int:
        return min(self.limits.items, len(words) // self.group_words * self.limits.lane)
