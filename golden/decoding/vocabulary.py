"""The symbols that a digest may be made of, as an item memory."""

from collections.abc import Callable, Collection

from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.decoding.probes import Target
from thinwire.golden.encodings.plan import Plan
from thinwire.golden.memories.items import Items, plain_weights
from thinwire.golden.structures import Role

_POSITIONS = 16
"""The positions that are looked for by themselves. Each later one is found from the one before."""
_FIRST_HITS = 16


class Vocabulary:
    """The atoms of some names, of the first positions, and of membership."""

    def __init__(self, target: Target, names: Collection[str]) -> None:
        self.names = frozenset(names)
        self._target = target
        self._roles: list[Role] = [None, *range(1, _POSITIONS + 1), *sorted(self.names)]
        atoms = target.evaluate(self._roles, Plan.role)
        self._items = Items(target.space.n, atoms.rows, plain_weights(len(atoms)))

    def best(self, vector: Vectors, enough: Callable[[Role, int], bool]) -> list[tuple[Role, int]]:
        """The atoms by falling overlap with a vector, at least as far as the first that is `enough`."""
        k = _FIRST_HITS
        while True:
            positions, overlaps = self._target.rank(self._items, vector, min(k, len(self._items)))
            hits = list(zip([self._roles[at] for at in positions[0]], overlaps[0].tolist(), strict=True))
            if k >= len(self._items) or enough(*hits[-1]):
                return hits
            k *= 4
