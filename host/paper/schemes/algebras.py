"""The schemes that bind a role to a filler, and superpose the bindings: HRRs, BSCs and tensor products."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from thinwire.golden.structures import Role, Structure
from thinwire.paper.schemes.scheme import BITS, NUMBERS, Codes, Node, Scheme


class Algebra(Scheme):
    """A node is the superposition of its head, its unordered members and its role-filler bindings."""

    dtype: type = np.float16

    def __init__(
        self, rng: np.random.Generator, known: Sequence[Structure], others: Sequence[Structure] = ()
    ) -> None:
        super().__init__(known, others)
        self._rng = rng
        self.atom = cache(lambda name: self._draw())
        self._code = cache(self._build)

    @abstractmethod
    def _draw(self) -> Codes: ...

    @abstractmethod
    def bind(self, role: Role, filler: Codes) -> Codes: ...

    @abstractmethod
    def unbind(self, role: Role, code: Codes) -> Codes: ...

    def _build(self, node: Node) -> Codes:
        terms = [] if node.head is None else [self.atom(node.head)]
        terms += [self._code(x) if role is None else self.bind(role, self._code(x)) for role, x in node.parts]
        return self.superpose(np.array(terms))

    def encode(self, structures: Sequence[Structure]) -> Codes:
        return np.array([self._code(Node.of(structure)) for structure in structures], self.dtype)

    @cached_property
    def _alphabet(self) -> Codes:
        return np.array([self.atom(symbol) for symbol in self.symbols])

    @cached_property
    def _chunks(self) -> Codes:
        nodes = {
            node: None for tree in self.known for _, part in tree.parts for node in part.walk() if node.parts
        }
        return np.array([*self._alphabet, *map(self._code, nodes)])

    def decode(self, codes: Codes, *, chunks: bool = False) -> list[Structure | None]:
        leaves = np.array([not self.roles[symbol] for symbol in self.symbols])
        clean = cache(lambda item, room: node(self._chunks[item], room))

        def node(code: Codes, room: int) -> Node:
            head = self.symbols[
                np.where(leaves | (room > 0), self.compare(self._alphabet, code), -2).argmax()
            ]
            return Node(
                head, tuple((role, filler(self.unbind(role, code), room - 1)) for role in self.roles[head])
            )

        def filler(code: Codes, room: int) -> Node:
            return clean(self.compare(self._chunks, code).argmax(), room) if chunks else node(code, room)

        return [node(code.astype(np.float64), self.height).structure() for code in codes]


class FixedWidth(Algebra):
    """Binding by a commutative product, after a permutation of the filler.

    Without that, a filler at the path of roles (1, 2) would be the same as one at (2, 1): section 9.1.5.
    """

    @abstractmethod
    def product(self, x: Codes, y: Codes) -> Codes: ...

    @abstractmethod
    def inverse(self, x: Codes) -> Codes: ...

    @cached_property
    def _order(self) -> Codes:
        return self._rng.permutation(self._alphabet.shape[1])

    def bind(self, role: Role, filler: Codes) -> Codes:
        return self.product(self.atom(role), filler[self._order])

    def unbind(self, role: Role, code: Codes) -> Codes:
        filler = np.empty(len(code))
        filler[self._order] = self.product(self.inverse(self.atom(role)), code)
        return filler

    def relate(self, relations: Sequence[Structure]) -> Codes:
        def relation(structure: Structure) -> Codes:
            predicate, first, second = map(str, structure.heads)
            return self.bind(predicate, self.bind(first, self.atom(second)))

        return np.array([relation(structure) for structure in relations], self.dtype)

    def components(self, codes: Codes) -> list[frozenset[str]]:
        best = [np.argsort(self.compare(self._alphabet, code))[-3:] for code in codes]
        return [frozenset(self.symbols[place] for place in places) for places in best]


class HRR(FixedWidth):
    """Plate's Holographic Reduced Representations: Gaussian vectors, bound by circular convolution."""

    name, storage = "HRR", f"{NUMBERS} numbers of 16 bits"

    def _draw(self) -> Codes:
        return self._rng.normal(0, NUMBERS**-0.5, NUMBERS)

    def product(self, x: Codes, y: Codes) -> Codes:
        return np.fft.irfft(np.fft.rfft(x) * np.fft.rfft(y), NUMBERS)

    def inverse(self, x: Codes) -> Codes:
        return np.roll(x[::-1], 1)

    def superpose(self, codes: Codes) -> Codes:
        total = codes.sum(axis=0, dtype=np.float64)
        return np.asarray(total / np.linalg.norm(total))


class BSC(FixedWidth):
    """Kanerva's Binary Spatter Codes: XOR and majority, with the bits written as 1 and -1."""

    name, storage, dtype = "BSC", f"{BITS:,} bits", np.int8

    def _draw(self) -> Codes:
        return self._rng.choice(np.array([-1, 1], np.int8), BITS)

    def product(self, x: Codes, y: Codes) -> Codes:
        return np.asarray(x * y)

    def inverse(self, x: Codes) -> Codes:
        return x

    def superpose(self, codes: Codes) -> Codes:
        # Ties go by the neighbouring bits' XOR. A fixed vector would make all even sums resemble each other.
        return np.asarray(np.sign(2 * codes.sum(axis=0) + np.roll(codes.prod(axis=0), 1)), np.int8)


class Tensor(Algebra):
    """Smolensky's tensor products, with orthonormal roles.

    Each level of nesting adds a rank, so at a fixed storage the symbols' vectors shrink as trees get deeper.
    A code holds the tensors of all ranks, with a row for each path of roles.
    """

    name, storage = "tensor", f"at most {NUMBERS} numbers of 16 bits"
    _SIDE = int(NUMBERS ** (1 / 3))

    def __init__(
        self, rng: np.random.Generator, known: Sequence[Structure], others: Sequence[Structure] = ()
    ) -> None:
        super().__init__(rng, known, others)
        roles: dict[Role, None] = {x: None for each in self.roles.values() for x in each if x is not None}
        self._basis = dict(
            zip(roles, np.linalg.qr(rng.normal(size=(len(roles), len(roles))))[0], strict=True)
        )
        self._inner = sum(len(roles) ** rank for rank in range(self._depth(known, others)))
        self._width = max(NUMBERS // (1 + self._inner * len(roles)), 1)
        self._short = cache(lambda name: self._unit(self._SIDE))

    @staticmethod
    def _depth(*groups: Sequence[Structure]) -> int:
        def depth(node: Node) -> int:
            return max((depth(part) + (role is not None) for role, part in node.parts), default=0)

        return max(depth(Node.of(structure)) for group in groups for structure in group)

    def _unit(self, size: int) -> Codes:
        vector = self._rng.normal(size=size)
        return np.asarray(vector / np.linalg.norm(vector))

    def _draw(self) -> Codes:
        return np.pad(self._unit(self._width), (0, self._inner * len(self._basis) * self._width))

    def bind(self, role: Role, filler: Codes) -> Codes:
        paths = filler.reshape(-1, self._width)[: self._inner]
        return np.pad(np.einsum("pf,r->prf", paths, self._basis[role]).ravel(), (self._width, 0))

    def unbind(self, role: Role, code: Codes) -> Codes:
        bound = code[self._width :].reshape(self._inner, -1, self._width)
        filler = np.einsum("prf,r->pf", bound, self._basis[role]).ravel()
        return np.pad(filler, (0, len(code) - len(filler)))

    def superpose(self, codes: Codes) -> Codes:
        return np.asarray(codes.sum(axis=0, dtype=np.float64))

    def relate(self, relations: Sequence[Structure]) -> Codes:
        products = [np.einsum("i,j,k->ijk", *map(self._short, each.heads)).ravel() for each in relations]
        return np.array(products, self.dtype)

    def components(self, codes: Codes) -> list[frozenset[str]]:
        """Contracting one axis with a symbol keeps the most length if that symbol is on the axis."""
        alphabet = np.array([self._short(symbol) for symbol in self.symbols])

        def on(axis: int, code: Codes) -> str:
            rest = np.tensordot(alphabet, code.reshape((self._SIDE,) * 3), (1, axis))
            return self.symbols[int((rest**2).sum(axis=(1, 2)).argmax())]

        return [frozenset(on(axis, code) for axis in range(3)) for code in codes]
