# amaranth: UnusedElaboratable=no
"""The whole accelerator as a core, sized by a few numbers."""

from thinwire.golden.checks import whole
from thinwire.golden.machine import isa
from thinwire.golden.thinning.schedule import MIN_N
from thinwire.hdl.accelerator import Accelerator, Config


def sized(*, n: int, width: int, items: int) -> Config:
    """A configuration whose memory holds every slot and `items` items, at the largest n."""
    n, width = whole("n", n, MIN_N, isa.MAX_N), whole("width", width, 16, 4096)
    vectors = isa.HIDDEN_SLOTS + isa.SLOTS + whole("items", items, 16, isa.MAX_ITEMS) // 2
    return Config(name="export", max_n=n, width=width, lane=16, words=vectors * -(-n // width), items=items)


def accelerator(*, n: int, width: int, items: int, mhz: int) -> Accelerator:
    return Accelerator(sized(n=n, width=width, items=items), clock=whole("mhz", mhz, 1, 4000) * 1e6)
