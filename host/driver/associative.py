"""The Willshaw memory of equation 2.4. A chip recalls from it on its search core."""

from typing import TYPE_CHECKING

import numpy as np

from thinwire.golden.checks import whole
from thinwire.golden.codes import packed
from thinwire.golden.codes.packed import Counts, Words
from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.memories.scoring import Ranking
from thinwire.golden.memories.willshaw import Synapses

if TYPE_CHECKING:
    from thinwire.driver.device import Bits, Device

STEPS = 5
"""The most steps that recall takes to clean a cue."""


class Willshaw:
    """An autoassociative memory of `n` binary units, made by `Device.willshaw`.

    A unit's input is the number of the cue's ones that it is connected to.
    """

    def __init__(self, device: "Device") -> None:
        self._device, self._n = device, device.space.n
        self._synapses = Synapses(self._n, packed.zeros(0, self._n))

    def __len__(self) -> int:
        return len(self._synapses.patterns)

    def store(self, patterns: "Bits") -> None:
        """Connect all the ones of each pattern with each other."""
        rows = self._device.vectors(patterns).rows
        self._synapses = Synapses(self._n, np.concatenate([self._synapses.patterns, rows]))

    def inputs(self, cues: "Bits") -> Counts:
        """Every unit's input, of shape `(..., n)`. On a chip this costs far more than `recall`."""
        cues = self._device.vectors(cues)
        sums = np.zeros((len(cues.rows), self._n), np.int64)
        if sums.size and len(self._synapses):
            np.put_along_axis(sums, *self._best(cues.rows, len(self._synapses)), axis=1)
        return sums.reshape(cues.shape)

    def recall(self, cues: "Bits", *, threshold: int | None = None) -> Vectors:
        """The pattern that each partial or noisy cue stands for.

        The units that are connected to all of a cue's ones fire. If they are fewer than any stored pattern
        has, the cue was noisy: the best-connected units, half a pattern of them, become the next cue.
        So even a cue that is like nothing stored may give a pattern; compare the two to tell.

        With `threshold`, there is one step, in which the units with at least that input fire.
        """
        cues = self._device.vectors(cues)
        if threshold is not None:
            thresholds = np.full(len(cues.rows), whole("threshold", threshold, 1))
            return cues.with_rows(self._fire(cues.rows, thresholds)[0])
        fired, strongest = np.zeros_like(cues.rows), cues.rows.copy()
        for _ in range(STEPS):
            rows = np.flatnonzero(packed.count(fired) < self._sizes().min(initial=self._n))
            fired[rows], strongest[rows] = self._fire(strongest[rows], packed.count(strongest[rows]))
        return cues.with_rows(fired)

    def _sizes(self) -> Counts:
        sizes = packed.count(self._synapses.patterns)
        return sizes[sizes > 0]

    def _best(self, cues: Words, k: int) -> Ranking:
        places, sums = self._device.rank(self._synapses, Vectors(self._device.space, cues), k)
        return Ranking(self._synapses.units[places], sums)

    def _fire(self, cues: Words, thresholds: Counts) -> tuple[Words, Words]:
        """For each cue, the units that reach its threshold, and half a pattern of the best-connected."""
        fired, strongest = packed.zeros(len(cues), self._n), packed.zeros(len(cues), self._n)
        units, sizes, thresholds = len(self._synapses), self._sizes(), np.maximum(thresholds, 1)
        # Hits cost the chip rounds over its items, so ask for one more than a pattern, and again if all fire.
        waiting, k = np.arange(len(cues) if units else 0), int(sizes.max(initial=0)) + 1
        while len(waiting):
            half = -(-int(sizes.min()) // 2)
            best, sums = self._best(cues[waiting], min(k, units))
            for row, places, inputs in zip(waiting, best, sums, strict=True):
                fired[row] = self._pattern(places[inputs >= thresholds[row]])
                strongest[row] = self._pattern(places[:half][inputs[:half] > 0])
            waiting, k = waiting[(sums[:, -1] >= thresholds[waiting]) & (k < units)], 4 * k
        return fired, strongest

    def _pattern(self, units: Counts) -> Words:
        bits = np.zeros(self._n, np.bool_)
        bits[units] = True
        return packed.pack(bits)
