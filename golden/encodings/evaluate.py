"""The golden model's way through a plan: all like steps of a level at once."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import zip_longest

import numpy as np

from thinwire.golden.codes import atoms, packed
from thinwire.golden.codes.packed import WORD, Words
from thinwire.golden.codes.space import Space
from thinwire.golden.encodings.plan import Atom, Given, Plan, Step, Superpose
from thinwire.golden.thinning.procedures import thin


def evaluate(plan: Plan, results: Sequence[int]) -> Words:
    """The vectors of the given steps."""
    levels: list[int] = []
    groups: dict[tuple[int, Hashable], list[int]] = defaultdict(list)
    kind: Hashable
    for place, (operation, inputs) in enumerate(plan.steps):
        level = 1 + max(map(levels.__getitem__, inputs)) if inputs else 0
        if isinstance(operation, Superpose):
            kind = Superpose
        else:
            kind = operation.ones if isinstance(operation, Atom) else (operation, len(inputs))
        levels.append(level)
        groups[level, kind].append(place)

    vectors = np.empty((len(plan.steps), packed.size(plan.space.n)), WORD)
    for _, places in sorted(groups.items(), key=lambda group: group[0][0]):
        for rows in packed.batches(len(places), 16 * vectors.shape[1]):
            steps = [plan.steps[place] for place in places[rows]]
            vectors[places[rows]] = _alike(plan.space, steps, vectors)
    return vectors[list(results)]


def _alike(space: Space, steps: Sequence[Step], vectors: Words) -> Words:
    operation, _ = steps[0]
    if isinstance(operation, Atom):
        keys = [atom.key for atom, _ in steps if isinstance(atom, Atom)]
        return atoms.draw(keys, space.n, operation.ones)
    if isinstance(operation, Given):
        return np.frombuffer(operation.data, WORD)
    if isinstance(operation, Superpose):
        return _unions(space.n, steps, vectors)
    z, *context = (vectors[list(sources)] for sources in zip(*(inputs for _, inputs in steps), strict=True))
    return thin(space.schedule, z, context[0] if context else None, operation)


def _unions(n: int, steps: Sequence[Step], vectors: Words) -> Words:
    """A step's parts of one shift are joined first, and then shifted with those of all other steps."""
    parts: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, (operation, inputs) in enumerate(steps):
        assert isinstance(operation, Superpose)
        for shift, source in zip(operation.shifts, inputs, strict=True):
            parts[shift][row].append(source)
    unions = packed.zeros(len(steps), n)
    for shift, sources in parts.items():
        # With the longest lists first, each further part goes to a leading run of rows.
        rows = sorted(sources, key=lambda row: -len(sources[row]))
        first, *further = zip_longest(*(sources[row] for row in rows))
        joined = vectors[list(first)]
        for layer in further:
            count = len(layer) - layer.count(None)
            joined[:count] |= vectors[list(layer[:count])]
        unions[rows] |= packed.shift(joined, n, shift) if shift else joined
    return unions
