"""The cases, in families. Each family makes cases for one n, within the limits of the target."""

from collections.abc import Iterator
from zlib import crc32

import numpy as np

from thinwire.golden.codes.space import Space
from thinwire.golden.machine.isa import Limits
from thinwire.golden.machine.pool import Pool
from thinwire.golden.thinning.schedule import MIN_N
from thinwire.verify.cases import programs, searches, thinnings, vectors
from thinwire.verify.cases.ground import Case, Ground

FAMILIES = (
    vectors.transfer,
    vectors.atoms,
    vectors.overlap,
    searches.ranking,
    programs.slots,
    vectors.shift,
    thinnings.exact,
    thinnings.chosen,
    thinnings.limits,
    thinnings.procedures,
    vectors.structures,
    programs.validity,
    searches.capacity,
)
THOROUGH_N = 1021
"""A prime, with room for more than 346 shifts of one label. Every directed case runs at this n."""


def sizes(limits: Limits, seed: int) -> list[int]:
    """The thorough n, then awkward ones, the paper's, the largest, and two at random."""
    width = limits.width
    drawn = np.random.default_rng(seed).integers(MIN_N, min(limits.max_n, 4096) + 1, 2).tolist()
    wanted = [THOROUGH_N, MIN_N, 37, width - 1, width, width + 1, 3 * width, Space.n, limits.max_n, *drawn]
    return list(dict.fromkeys(min(max(n, MIN_N), limits.max_n) for n in wanted))


def cases(limits: Limits, seed: int, *, quick: bool = False) -> Iterator[tuple[str, Space, Case]]:
    """Each case with its name, FAMILY/N/NUMBER. `quick` is a sample of each family, at one n."""
    first, *others = sizes(limits, seed)
    for n in [first] if quick else [first, *others]:
        space = Space(n, max(min(Space.m, n // 32), 2), seed)
        for family in FAMILIES:
            rng = np.random.default_rng([seed, n, crc32(family.__name__.encode())])
            ground = Ground(space, Pool(limits, n), rng, thorough=n == first and not quick, quick=quick)
            for number, case in enumerate(family(ground)):
                yield f"{family.__name__}/{n}/{number}", space, case
