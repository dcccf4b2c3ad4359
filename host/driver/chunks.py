"""Retrieval of components (section 6), level by level through a memory of chunks."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from thinwire.driver.batches import blamed
from thinwire.driver.splitting import Part, split
from thinwire.golden.codes.packed import Words
from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.encodings.nested import plan_nested
from thinwire.golden.encodings.plan import Plan, Superpose
from thinwire.golden.errors import InputError
from thinwire.golden.memories.items import Items, plain_weights
from thinwire.golden.structures import MAX_SIZE, Edge, Head, Role, Structure, as_structure
from thinwire.golden.structures.parts import TOO_LARGE
from thinwire.golden.thinning.requests import DEFAULT_MODE, ToOnes

if TYPE_CHECKING:
    from thinwire.driver.device import Bits, Device


class Retrieved(NamedTuple):
    structure: Structure | None
    """None if nothing in the memory is a component of the vector."""
    exact: bool
    """Whether the `nested` encoding of the structure is the vector, bit for bit."""


class Chunks:
    """An alphabet, and the vector of every bracket in some structures, made by `Device.chunks`.

    A chunk's level is the label that thinned it. What it consists of is not recorded: that is found by
    overlap with the levels below.
    """

    def __init__(self, device: "Device", batch: Sequence[Any], symbols: Iterable[str]) -> None:
        self._device, m = device, device.space.m
        plan = Plan(device.space)
        names: dict[int, Head] = {plan.symbol(symbol, m): symbol for symbol in symbols}
        roles: dict[int, Role] = {}
        self._heads: set[Head] = set()
        self._positions = {0, 1}
        for position, item in enumerate(batch):
            try:
                plan_nested(plan, structure := as_structure(item))
            except InputError as error:
                raise blamed(error, position, item) from None
            names.update((plan.symbol(head, m), head) for head in structure.heads if head is not None)
            for parent, role, _ in structure.edges:
                self._heads.add(structure.heads[parent])
                if isinstance(role, int) and role < device.space.schedule.margin:
                    self._positions.add(role)
                elif role is not None:
                    roles[plan.role(role)] = role
                    names.setdefault(plan.role(role), str(role))
        levels = {
            step: operation.label if isinstance(operation, ToOnes) else 0
            for step, (operation, _) in enumerate(plan.steps)
            if not isinstance(operation, Superpose)
        }
        if not levels:
            raise InputError("a memory of chunks needs at least one structure or symbol")
        steps = sorted(levels, key=levels.__getitem__)
        self._words = device.run(plan, steps).rows
        self._levels = [levels[step] for step in steps]
        self._names = [names.get(step) for step in steps]
        self._roles = [roles.get(step) for step in steps]
        self._below: dict[int, Items] = {}
        self._parts: dict[int, list[Part]] = {}

    def __len__(self) -> int:
        return len(self._words)

    def retrieve(self, vectors: "Bits") -> Any:
        """A `Retrieved` for a vector, or a list of them for a batch.

        Its outermost bracket may be new, but whatever stands inside that must be in the memory.
        """
        vectors = self._device.vectors(vectors)
        tops = self._outermost(vectors.rows)
        self._unpack({part.item for parts in tops for part in parts})
        structures = [self._structure(parts) if parts else None for parts in tops]
        again = iter(self._device.encode([each for each in structures if each is not None], "nested").rows)
        found = [
            Retrieved(structure, structure is not None and np.array_equal(next(again), words))
            for structure, words in zip(structures, vectors.rows, strict=True)
        ]
        return found if vectors.words.ndim > 1 else found[0]

    def _split(self, vectors: Words, label: int) -> list[list[Part]]:
        if label not in self._below:
            words = self._words[: np.searchsorted(self._levels, label)]
            # The first item wins a tie. That must be the higher one: a chunk, and not what is left of it.
            self._below[label] = Items(self._device.space.n, words[::-1].copy(), plain_weights(len(words)))
        items = self._below[label]
        found = split(self._device, items, vectors, label, self._positions)
        return [[part._replace(item=len(items) - 1 - part.item) for part in parts] for parts in found]

    def _outermost(self, vectors: Words) -> list[list[Part]]:
        """A vector's level is unknown: keep the parts of the level that accounts for most of its ones."""
        best: list[list[Part]] = [[] for _ in vectors]
        fits = np.zeros(len(vectors))
        for label in range(1, self._levels[-1] + 2):
            rows = np.flatnonzero(fits < 1)
            found = [(row, parts) for row, parts in zip(rows, self._split(vectors[rows], label), strict=True)]
            found = [(row, parts) for row, parts in found if parts]
            if not found:
                continue
            asked = Vectors(self._device.space, vectors[[row for row, _ in found]])
            rebuilt = self._device.evaluate(found, self._bracket_planner(label))
            shared = self._device.overlap(rebuilt, asked) / np.maximum(rebuilt.ones, asked.ones)
            for (row, parts), fit in zip(found, shared, strict=True):
                if fit > fits[row]:
                    best[row], fits[row] = parts, fit
        return best

    def _bracket_planner(self, label: int) -> Callable[[Plan, tuple[object, list[Part]]], int]:
        def bracket(plan: Plan, found: tuple[object, list[Part]]) -> int:
            parts = found[1]
            union = plan.superpose([plan.given(self._words[p.item]) for p in parts], [p.shift for p in parts])
            return plan.add(ToOnes(DEFAULT_MODE, label, plan.space.m), union)

        return bracket

    def _unpack(self, items: set[int]) -> None:
        """Find the parts of these chunks and of all below them, a level at a time."""
        for level in range(self._levels[-1], 0, -1):
            here = sorted(item for item in items - self._parts.keys() if self._levels[item] == level)
            for item, parts in zip(here, self._split(self._words[here], level), strict=True):
                self._parts[item] = parts
                items.update(part.item for part in parts)

    def _structure(self, top: list[Part]) -> Structure:
        heads: list[Head] = [None]
        edges: list[Edge] = []
        queue = deque([(0, top)])
        while queue:
            node, parts = queue.popleft()
            if len(parts) == 1 and not parts[0].position:
                item = parts[0].item
                if self._levels[item]:
                    queue.append((node, self._parts[item]))
                heads[node] = self._names[item]
                continue
            head = self._head(parts)
            heads[node] = None if head is None else self._names[head.item]
            for part in parts:
                if part is not head:
                    role, item = (part.position, part.item) if part.position else self._binding(part.item)
                    edges.append((node, role, len(heads)))
                    queue.append((len(heads), [Part(item, 0, 0)]))
                    heads.append(None)
            if len(edges) > MAX_SIZE:
                raise InputError(TOO_LARGE)
        return Structure(heads, edges)

    def _head(self, parts: list[Part]) -> Part | None:
        """A head and an unordered member are encoded alike: go by the symbol's use, or by its company."""
        atoms = [part for part in parts if not part.position and not self._levels[part.item]]
        known = [part for part in atoms if self._names[part.item] in self._heads - {None}]
        ordered = any(part.position or self._binding(part.item)[0] is not None for part in parts)
        return known[0] if known else atoms[0] if ordered and len(atoms) == 1 else None

    def _binding(self, item: int) -> tuple[Role, int]:
        """The role and filler of a chunk that binds them (equation 8.4). Anything else is a member."""
        parts = self._parts.get(item, [])
        if len(parts) == 2 and not any(part.position for part in parts):
            for role, filler in (parts, parts[::-1]):
                if self._roles[role.item] is not None:
                    return self._roles[role.item], filler.item
        return None, item
