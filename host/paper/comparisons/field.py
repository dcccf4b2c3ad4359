"""The schemes that take part in a comparison."""

from collections.abc import Sequence

from thinwire.golden.codes.space import Space
from thinwire.golden.structures import Structure
from thinwire.paper.lab import Lab
from thinwire.paper.results import Table
from thinwire.paper.schemes.algebras import BSC, HRR, Tensor
from thinwire.paper.schemes.raam import RAAM
from thinwire.paper.schemes.scheme import BITS, Scheme
from thinwire.paper.schemes.thinning import CDT, ONES

ALGEBRAS = (HRR, BSC, Tensor)
SCHEMES = (CDT, *ALGEBRAS, RAAM)
NAMES = [scheme.name for scheme in SCHEMES]
STORAGE = Table("Storage of one code", ["scheme", "storage"], [[each.name, each.storage] for each in SCHEMES])
METHOD = (
    f"Every scheme has at most {BITS:,} bits for a code. CDT runs on the target, and the others in NumPy."
)


def schemes(
    lab: Lab, run: object, known: Sequence[Structure], others: Sequence[Structure] = (), *, epochs: int = 200
) -> list[Scheme]:
    """One of each. CDT's atoms depend on their names alone, so each run must have symbols of its own."""
    device = lab.device(Space(BITS, ONES, lab.setting.seed))
    return [
        CDT(device, known, others),
        *(algebra(lab.rng(algebra.name, run), known, others) for algebra in ALGEBRAS),
        RAAM(lab.rng(RAAM.name, run), known, others, epochs=epochs),
    ]
