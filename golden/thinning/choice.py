"""The choice of K from measured numbers of ones (equations 4.14 and 4.16), in fixed point.

With `z` ones to thin to `t`, by a context of `c` ones in `n` bits,

    K = log(t / z) / log(1 - c / n)        for subtractive thinning,
    K = log(1 - t / z) / log(1 - c / n)    for additive thinning.

Taking logarithms once more leaves only additions and look-ups in three small tables. The gateware holds
the same tables, and this routine is the definition of what it computes.
"""

from functools import lru_cache
from math import log2

FRACTION = 10
"""The fractional bits of every logarithm, and of K."""
INDEX = 8
"""The bits that address a table."""
ABSORPTION_STEP = 5
"""The low bits of a logarithm that the `ABSORPTION` table ignores."""

_ONE, _SIZE = 1 << FRACTION, 1 << INDEX

LOG = tuple(round(_ONE * log2(1 + index / _SIZE)) for index in range(_SIZE))
EXP = tuple(round(_ONE * 2 ** (index / _SIZE)) for index in range(_SIZE))
ABSORPTION = tuple(
    round(_ONE * log2(-log2(1 - density) / density))
    for density in (2 ** -(((index + 0.5) * (1 << ABSORPTION_STEP)) / _ONE) for index in range(_SIZE))
)
"""log2(-log2(1 - p) / p) by -log2(p): how far coinciding ones take equation 4.13 from a straight line."""


def _log(x: int) -> int:
    """log2(x), from its leading one and the bits that follow. Zero counts as one."""
    exponent = max(x.bit_length() - 1, 0)
    return (exponent << FRACTION) + LOG[(x << INDEX >> exponent) % _SIZE]


def _log_loss(sparsity: int) -> int:
    """log2(-log2(1 - p)), given -log2(p)."""
    return ABSORPTION[min(sparsity >> ABSORPTION_STEP, _SIZE - 1)] - sparsity


def exact_k(n: int, ones: int, context: int, target: int, additive: bool) -> int:
    """K with `FRACTION` fractional bits, for `ones >= target`."""
    excess = _log(ones) - _log(target)
    wanted = _log_loss(excess) if additive else _log(excess) - (FRACTION << FRACTION)
    exponent, fraction = divmod(wanted - _log_loss(_log(n) - _log(context)), _ONE)
    mantissa = EXP[fraction >> FRACTION - INDEX]
    return mantissa << exponent if exponent >= 0 else mantissa >> -exponent


@lru_cache(maxsize=1 << 14)
def choose_k(n: int, ones: int, context: int, target: int, additive: bool) -> int:
    """K, rounded so as to leave too many ones rather than too few: only the first can be mended."""
    k = exact_k(n, ones, context, target, additive) >> FRACTION
    return k + 1 if additive else max(k, 1)
