"""The paper's equations for densities, in floating point."""

import numpy as np

from thinwire.golden.thinning.requests import Mode


def formula_k(mode: Mode, density: float, kept: float) -> float:
    """Equations 4.14 and 4.16: the K with which a context of this density keeps this share of the ones."""
    return float(np.log(1 - kept if mode == "additive" else kept) / np.log(1 - density))


def superposed(density: float, count: float) -> float:
    """Equation 2.2: the density of the OR of so many independent vectors."""
    return float(1 - (1 - density) ** count)


def permutive_ones(n: int, m: int, count: int) -> int:
    """The ones that each of `count` components needs, for permutive thinning of their OR to leave `m`."""
    return round(n * superposed((m / n) ** 0.5, 1 / count))
