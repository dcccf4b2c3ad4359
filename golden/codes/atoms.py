"""Atoms: the random codevectors of symbols.

An atom's generator is xorshift64, started from the atom's key with its lowest bit set. After each step,
the low bits of the state that can address `n` places are a draw. Draws of `n` or more and repeated draws
are passed over, until the atom has exactly the ones asked for. A smaller atom is thus part of a larger one.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from thinwire.golden.codes import packed
from thinwire.golden.codes.packed import WORD, Words

XORSHIFT = (13, 7, 17)
_BLOCK = 256


def _step(state: Words) -> Words:
    left, right, again = map(np.uint64, XORSHIFT)
    state = state ^ state << left
    state ^= state >> right
    state ^= state << again
    return state


@cache
def _futures() -> Words:
    """The next `_BLOCK` states of each value of each byte of a state.

    xorshift is linear over GF(2), so any state's future is the XOR of those of its eight bytes.
    """
    states = [np.uint64(1) << np.arange(64, dtype=WORD)]
    for _ in range(_BLOCK):
        states.append(_step(states[-1]))
    of_bits = np.stack(states[1:], axis=1).reshape(8, 8, 1, _BLOCK)
    table = np.zeros((8, 256, _BLOCK), WORD)
    for bit in range(8):
        table[:, 1 << bit : 2 << bit] = table[:, : 1 << bit] ^ of_bits[:, bit]
    return table


def _future(states: Words, steps: int) -> Words:
    of_bytes = _futures()[np.arange(8)[:, None], states.view(np.uint8).reshape(-1, 8).T, :steps]
    future: Words = np.bitwise_xor.reduce(of_bytes)
    return future


def draw(keys: Sequence[int], n: int, ones: int) -> Words:
    """The atom of each key."""
    atoms = packed.zeros(len(keys), n)
    for rows in packed.batches(len(keys), max(n // 4, 8 * 8 * _BLOCK)):
        _fill(atoms[rows], np.array(keys[rows], WORD) | np.uint64(1), n, ones)
    return atoms


def _fill(atoms: Words, states: Words, n: int, ones: int) -> None:
    mask = (1 << (n - 1).bit_length()) - 1
    rows, missing = np.arange(len(atoms)), np.full(len(atoms), ones)
    while len(rows):
        # Take only as many draws as ones are missing: even if none repeats, that is not too many.
        future = _future(states, min(2 * int(missing.max()) + 16, _BLOCK))
        draws = (future & mask).view(np.int64)
        inside = draws < n
        used = np.cumsum(inside, axis=1, dtype=np.int16) - inside < missing[:, None]
        taken = inside & used
        places = draws[taken]
        words = np.repeat(rows * atoms.shape[1], taken.sum(axis=1)) + (places >> 6)
        np.bitwise_or.at(atoms.reshape(-1), words, np.uint64(1) << (places & 63).view(WORD))

        missing = ones - packed.count(atoms[rows])
        unfinished = np.flatnonzero(missing)
        states = future[unfinished, used[unfinished].sum(axis=1) - 1]
        rows, missing = rows[unfinished], missing[unfinished]
