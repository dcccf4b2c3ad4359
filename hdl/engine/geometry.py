"""The parameters of an engine. None of them changes a bit of any result."""

from dataclasses import dataclass

from amaranth.utils import ceil_log2

from thinwire.golden.checks import whole
from thinwire.golden.errors import InputError
from thinwire.golden.machine import isa
from thinwire.golden.thinning.schedule import MIN_N, STRIDES

MIN_SLOTS = 2


@dataclass(frozen=True, kw_only=True)
class Geometry:
    max_n: int
    width: int
    """The bits of a memory word, and so of each step of a pass."""
    words: int
    """The words in each bank of memory."""
    lane: int = 16
    """The bits of the narrow port, through which vectors are set and scanned."""
    levels: int = 5
    """Doubling stages in the dilator. One pass covers K below `2 ** (levels + 1)` at the narrow stride."""
    depth: int = 2
    """Levels of logic between registers. 0 is no pipeline: quick to simulate, but not to clock."""
    mirrored: bool = True
    """Two banks and a word a clock, or else one single-port bank and a word every third clock."""
    workers: int = 1
    """With two, the passes of independent thinnings follow each other without a gap."""
    far: bool = False
    """For a design that spans a large die: memory, and other far parts, are behind further registers."""

    def __post_init__(self) -> None:
        whole("max_n", self.max_n, MIN_N, isa.MAX_N)
        whole("levels", self.levels, 0, 12)
        whole("workers", self.workers, 1, 2 if self.mirrored else 1)
        whole("depth", self.depth, 0)
        for name, value, most in ("width", self.width, 4096), ("lane", self.lane, min(self.width, 128)):
            if whole(name, value, 2, most) & value - 1:
                raise InputError(f"{name} must be a power of two, not {value}")
        if not (self.mirrored or self.depth):
            raise InputError("depth must be at least 1 unless the memory is mirrored")
        if self.far and not (self.mirrored and self.depth):
            raise InputError("far needs a mirrored memory, and a depth of at least 1")
        least = (isa.HIDDEN_SLOTS * self.workers + MIN_SLOTS) * self.vector_words
        whole(f"words (for max_n={self.max_n:,})", self.words, least, 1 << 20)

    @property
    def copies(self) -> int:
        return 2 if self.mirrored else 1

    @property
    def vector_words(self) -> int:
        return -(-self.max_n // self.width)

    @property
    def word_bits(self) -> int:
        """The bits that name a place within a word."""
        return int(ceil_log2(self.width))

    @property
    def lane_bits(self) -> int:
        return int(ceil_log2(self.lane))

    @property
    def count_bits(self) -> int:
        """The bits that hold n, and so any count, place or shift."""
        return max(self.max_n, self.width, STRIDES[-1]).bit_length()

    @property
    def address_bits(self) -> int:
        return int(ceil_log2(self.words))

    @property
    def reach(self) -> int:
        """A pass dilates over fewer bits than this: K times the stride."""
        return STRIDES[0] << self.levels + 1
