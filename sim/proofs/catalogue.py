"""What is proved, and at which sizes."""

from functools import partial

from thinwire.golden.codes.space import Space
from thinwire.hdl.accelerator import Accelerator, Config
from thinwire.hdl.cores.counts import Overlap, Popcount
from thinwire.hdl.cores.engine import Engine
from thinwire.hdl.cores.thinner import Thinner
from thinwire.hdl.counting.counter import BitCounter
from thinwire.hdl.link.framing import Deframer
from thinwire.hdl.search.search import HIT, Search
from thinwire.sim.proofs.properties import (
    adds_up,
    counts,
    engine_thins,
    ring_holds,
    stalled_stream_rules,
    stream_rules,
    thins,
)
from thinwire.sim.proofs.prover import Proof

_POPCOUNT = partial(Popcount, n=7, width=4)
_OVERLAP = partial(Overlap, n=5, width=3)
_THINNER = partial(Thinner, n=8, width=5, shifts=[1, 3, 7], mode="additive")
_ONE_WINDOW = partial(Thinner, n=10, width=4, shifts=[1, 2], mode="subtractive")
_ENGINE = partial(Engine, n=14, width=4, levels=1, depth=2)
_SEARCH = partial(Search, n=4, items=2, k=1, width=4, lane=2, columns=2)
_CONFIG = Config(
    name="proof", max_n=16, width=8, lane=8, words=32, levels=0, items=8, serial=True, buffer=1024
)
_ENGINE_THINS = partial(engine_thins, label=1, shifts=Space(14, 1).shifts(1, 4), clocks=112)

PROOFS = [
    Proof("popcount-streams", _POPCOUNT, stream_rules, 3, induction=True, cover=16),
    Proof("overlap-streams", _OVERLAP, stream_rules, 3, induction=True, cover=16),
    Proof("thinner-streams", _THINNER, stalled_stream_rules, 3, induction=True, cover=20),
    Proof("engine-streams", _ENGINE, stream_rules, 3, induction=True, cover=70),
    # A hit's `fault` bit comes from a queue of its own, and induction cannot see that the two keep in step.
    Proof("search-streams", _SEARCH, partial(stream_rules, but=HIT["fault"].offset), 3, induction=True),
    Proof("search-streams-fault", _SEARCH, stream_rules, 30, cover=30),
    Proof(
        "accelerator-streams",
        partial(Accelerator, _CONFIG, clock=1e6),
        stream_rules,
        3,
        induction=True,
        cover=24,
    ),
    Proof("counter-sum", partial(BitCounter, width=6, bits=4, depth=1), adds_up, 9, induction=True, cover=9),
    Proof("popcount-sum", _POPCOUNT, counts, 13, cover=13),
    Proof("overlap-sum", _OVERLAP, counts, 13, cover=13),
    Proof("thinner-additive", _THINNER, thins, 14, cover=14),
    Proof("thinner-subtractive", _ONE_WINDOW, thins, 14, cover=14),
    Proof("engine-thins", _ENGINE, _ENGINE_THINS, 112, cover=112),
    Proof(
        "link-ring-4",
        partial(Deframer, buffer=4),
        partial(ring_holds, covers=True),
        3,
        induction=True,
        cover=20,
    ),
    Proof(
        "link-ring-4096", partial(Deframer, buffer=4096), partial(ring_holds, covers=False), 3, induction=True
    ),
]
