"""Context-Dependent Thinning as one of the schemes. Its work is done by a device."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from thinwire.driver.device import Device
from thinwire.golden.memories.scoring import similarity
from thinwire.golden.structures import Structure
from thinwire.paper.schemes.scheme import BITS, Codes, Scheme

ONES = 100


class CDT(Scheme):
    """The paper's encoding, `nested`."""

    name, storage = "CDT", f"{BITS:,} bits with {ONES} ones, or about 900 bits as gaps"

    def __init__(self, device: Device, known: Sequence[Structure], others: Sequence[Structure] = ()) -> None:
        super().__init__(known, others)
        self._device = device

    def encode(self, structures: Sequence[Structure]) -> Codes:
        return np.asarray(self._device.encode(list(structures), "nested"))

    def decode(self, codes: Codes, *, chunks: bool = False) -> list[Structure | None]:
        parts = [part.structure() for tree in self.known for _, part in tree.parts] if chunks else []
        return [found.structure for found in self._device.chunks(parts, symbols=self.symbols).retrieve(codes)]

    def superpose(self, codes: Codes) -> Codes:
        """Equation 8.13, on a label above those of the known structures."""
        device, vectors = self._device, self._device.vectors(codes).rows
        union = device.evaluate([vectors], lambda plan, rows: plan.superpose([plan.given(x) for x in rows]))
        return np.asarray(device.thin(union[0], label=2 * self.height + 1))

    def compare(self, codes: Codes, code: Codes) -> NDArray[np.float64]:
        x, y = self._device.vectors(codes), self._device.vectors(code)
        return similarity(x.space.n, self._device.overlap(x, y), x.ones, y.ones)
