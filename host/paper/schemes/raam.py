"""Pollack's Recursive Auto-Associative Memory, as Levy's "Distributed Representation of Compositional
Structure" describes it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from thinwire.golden.structures import Head, Structure
from thinwire.paper.schemes.scheme import Codes, Node, Scheme

UNITS = 32
SLOTS = 3
"""A head and two arguments."""
OFF, ON = 0.2, 0.8
_RATE, _MOMENTUM, _SMOOTHING = 0.03, 0.9, 0.99
_GREY = 0.03
"""How hard hidden units are drawn to 0.5. A code that saturates would be taken for a terminal."""


def _layer(inputs: Codes, weights: Codes) -> Codes:
    """Sigmoid units. The last row of the weights is their bias."""
    return np.asarray(0.5 + 0.5 * np.tanh(((inputs - 0.5) @ weights[:-1] + weights[-1]) / 2))


def _gradient(inputs: Codes, errors: Codes) -> Codes:
    return np.vstack([(inputs - 0.5).T @ errors, errors.sum(axis=0)])


class RAAM(Scheme):
    """An autoassociator that squeezes three codes into one, trained on the known structures.

    Arguments take the slots in their order. Its memory is its weights, so `chunks` changes nothing.
    """

    name = "RAAM"
    storage = f"{UNITS} numbers of 16 bits, and {2 * SLOTS * UNITS**2 + (SLOTS + 1) * UNITS:,} shared weights"

    def __init__(
        self,
        rng: np.random.Generator,
        known: Sequence[Structure],
        others: Sequence[Structure] = (),
        *,
        epochs: int = 200,
    ) -> None:
        super().__init__(known, others)
        self._terminals: dict[Head, Codes] = {
            symbol: rng.integers(0, 2, UNITS).astype(np.float32) for symbol in (None, *self.symbols)
        }
        self._encoder = rng.normal(0, 0.1, (SLOTS * UNITS + 1, UNITS)).astype(np.float32)
        self._decoder = rng.normal(0, 0.1, (UNITS + 1, SLOTS * UNITS)).astype(np.float32)
        self._train(epochs)

    def _layout(self, trees: Sequence[Node]) -> tuple[dict[Node, int], list[NDArray[np.int64]]]:
        """A row for each node, terminals first, and level by level the rows that fill each one's slots."""
        rows = {Node(symbol): row for row, symbol in enumerate(self._terminals)}
        levels: dict[int, list[list[int]]] = {}
        inner = {node: node.height for tree in trees for node in tree.walk() if node.parts}
        for node in sorted(inner, key=inner.__getitem__):
            parts = [Node(node.head), *(part for _, part in node.parts)]
            levels.setdefault(inner[node], []).append(
                [rows[part] for part in parts] + [0] * (SLOTS - len(parts))
            )
            rows[node] = len(rows)
        return rows, [np.array(level) for level in levels.values()]

    def _forward(self, levels: Sequence[NDArray[np.int64]]) -> Codes:
        codes = np.array(list(self._terminals.values()))
        for level in levels:
            codes = np.concatenate([codes, _layer(codes[level].reshape(len(level), -1), self._encoder)])
        return codes

    def _train(self, epochs: int) -> None:
        """Backpropagation of the cross-entropy, with Adam's steps. The targets move as it learns."""
        _, levels = self._layout(self.known)
        slots, weights = np.concatenate(levels), (self._encoder, self._decoder)
        means, squares = ([np.zeros_like(matrix) for matrix in weights] for _ in range(2))
        for epoch in range(1, epochs + 1):
            codes = self._forward(levels)
            inputs, hidden = codes[slots].reshape(len(slots), -1), codes[len(self._terminals) :]
            errors = _layer(hidden, self._decoder) - inputs
            back = errors @ self._decoder[:-1].T * hidden * (1 - hidden) + _GREY * (hidden - 0.5)
            rate = _RATE * min(1, 2 * (1 - epoch / epochs)) * (1 - _SMOOTHING**epoch) ** 0.5
            gradients = _gradient(inputs, back), _gradient(hidden, errors)
            for matrix, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
                mean += (1 - _MOMENTUM) * (gradient - mean)
                square += (1 - _SMOOTHING) * (gradient**2 - square)
                matrix -= rate * mean / (np.sqrt(square) + 1e-6)

    def encode(self, structures: Sequence[Structure]) -> Codes:
        trees = [Node.of(structure) for structure in structures]
        rows, levels = self._layout(trees)
        return self._forward(levels)[[rows[tree] for tree in trees]].astype(np.float16)

    def decode(self, codes: Codes, *, chunks: bool = False) -> list[Structure | None]:
        names = {(code > ON).tobytes(): symbol for symbol, code in self._terminals.items()}

        def node(code: Codes, room: int) -> Node:
            """Raises KeyError for a terminal that is no symbol, and for a tree that does not end."""
            if ((code < OFF) | (code > ON)).all():
                return Node(names[(code > ON).tobytes()])
            if not room:
                raise KeyError
            head, *parts = _layer(code, self._decoder).reshape(SLOTS, UNITS)
            symbol = node(head, 0).head
            roles = [None, None] if symbol is None else self.roles[symbol]
            return Node(
                symbol, tuple((role, node(part, room - 1)) for role, part in zip(roles, parts, strict=False))
            )

        def attempt(code: Codes) -> Structure | None:
            try:
                return node(code.astype(np.float32), self.height).structure()
            except KeyError:
                return None

        return [attempt(code) for code in codes]

    def superpose(self, codes: Codes) -> Codes:
        return np.asarray(codes.mean(axis=0))

    def compare(self, codes: Codes, code: Codes) -> NDArray[np.float64]:
        return super().compare(codes - 0.5, code - 0.5)
