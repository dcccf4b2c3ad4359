"""The golden model's way through a plan: all like steps of a level at once."""

from collections.abc import Hashable, Sequence

import numpy as np

from thinwire.golden.codes import atoms, packed
from thinwire.golden.codes.packed import WORD, Words
from thinwire.golden.codes.space import Space
from thinwire.golden.encodings.plan import Atom, Given, Plan, Step, Superpose
from thinwire.golden.thinning.procedures import thin


def evaluate(plan: Plan, results: Sequence[int]) -> Words:
    """The vectors of the given steps."""
    levels: list[int] = []
    groups: dict[tuple[int, Hashable], list[int]] = {}
    for place, (operation, inputs) in enumerate(plan.steps):
        levels.append(1 + max(map(levels.__getitem__, inputs)) if inputs else 0)
        kind = operation.ones if isinstance(operation, Atom) else (operation, len(inputs))
        groups.setdefault((levels[-1], kind), []).append(place)

    vectors = np.empty((len(plan.steps), packed.size(plan.space.n)), WORD)
    for _, places in sorted(groups.items(), key=lambda group: group[0][0]):
        for rows in packed.batches(len(places), 32 * vectors.shape[1]):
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
    inputs = np.array([sources for _, sources in steps]).T
    if isinstance(operation, Superpose):
        union = packed.zeros(len(steps), space.n)
        for sources, shift in zip(inputs, operation.shifts, strict=True):
            union |= packed.shift(vectors[sources], space.n, shift) if shift else vectors[sources]
        return union
    return thin(
        space.schedule, vectors[inputs[0]], vectors[inputs[1]] if len(inputs) > 1 else None, operation
    )
