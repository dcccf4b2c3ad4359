"""The public vector type."""

from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from thinwire.golden.checks import listed, whole
from thinwire.golden.codes import packed
from thinwire.golden.codes.packed import Counts, Words
from thinwire.golden.codes.space import Space
from thinwire.golden.errors import InputError
from thinwire.golden.structures import Leaf

_RAGGED = "the vectors of a batch must all have the same shape"


class Vectors(Leaf):
    """One codevector or a batch of them, packed into bits and never changed.

    It acts as an array of booleans of shape `(..., n)`: `np.asarray` gives that array, `|`, `&`, `^` and `~`
    work bit by bit with broadcasting, and indexing picks vectors from the batch. `==` compares the whole.
    """

    __slots__ = ("space", "words")
    # Makes `array | vectors` come to `__ror__` and stay packed.
    __array_priority__ = 1

    def __init__(self, space: Space, words: Words) -> None:
        """Wrap packed words. Users call `Vectors.of`."""
        self.space, self.words = space, words

    @classmethod
    def of(cls, space: Space, bits: "Vectors | ArrayLike") -> "Vectors":
        """Vectors from Vectors, a list of them, or an array of 0 and 1 of shape `(..., n)`."""
        if isinstance(bits, Vectors):
            if bits.space != space:
                raise InputError(f"vectors of {bits.space} cannot be mixed with {space}")
            return bits
        if hasattr(bits, "tocsr"):
            bits = bits.tocsr().toarray()
        if isinstance(bits, list | tuple) and not bits:
            return cls(space, packed.zeros(0, space.n))
        try:
            if isinstance(bits, list | tuple) and cls.space_of(bits):
                return cls(space, np.stack([cls.of(space, part).words for part in bits]))
            array = np.asarray(bits)
        except InputError:
            raise
        except ValueError:
            raise InputError(_RAGGED) from None
        if array.dtype.kind not in "biuf" or not array.ndim:
            raise InputError(f"expected vectors or an array of 0 and 1, not {bits!r:.40}")
        if array.shape[-1] != space.n:
            raise InputError(f"a vector has {array.shape[-1]:,} bits, but the space has n={space.n:,}")
        return cls(space, _pack_checked(array))

    @staticmethod
    def space_of(*operands: Any) -> Space | None:
        """The space of the first Vectors among them or in their lists. Plain arrays have none."""
        lists: list[Any] = [operands]
        seen = set()  # A list may contain itself.
        for parts in lists:
            for part in parts:
                if isinstance(part, Vectors):
                    return part.space
                if isinstance(part, (list, tuple)) and id(part) not in seen:
                    seen.add(id(part))
                    lists.append(part)
        return None

    @classmethod
    def from_bytes(cls, space: Space, data: bytes) -> "Vectors":
        """The batch that `to_bytes` wrote."""
        try:
            flat = np.frombuffer(data, np.uint8)
        except (TypeError, ValueError, BufferError):
            raise InputError(f"expected the bytes of vectors, not {data!r:.40}") from None
        size = -(-space.n // 8)
        if len(flat) % size:
            raise InputError(f"{len(flat):,} bytes are no whole number of vectors of {size:,} bytes")
        words = packed.from_bytes(flat.reshape(-1, size), space.n)
        return cls(space, packed.clear_padding(words, space.n))

    @classmethod
    def from_indices(cls, space: Space, indices: Any) -> "Vectors":
        """A vector from the places of its ones, or a batch from a list of such lists."""
        indices = listed("the places of a vector's ones", indices)
        if indices and isinstance(indices[0], Iterable) and getattr(indices[0], "ndim", 1):
            return cls.of(space, [cls.from_indices(space, row) for row in indices])
        bits = np.zeros(space.n, np.bool_)
        bits[[whole("the place of a one", place, 0, space.n - 1) for place in indices]] = True
        return cls(space, packed.pack(bits))

    def to_bytes(self) -> bytes:
        """Each vector in turn, in whole bytes: bit `i` is bit `i % 8` of byte `i // 8`."""
        return np.ascontiguousarray(self.rows).view(np.uint8)[:, : -(-self.space.n // 8)].tobytes()

    def to_indices(self) -> list[Any]:
        """The places of the ones, or for a batch a list of such lists."""
        if self.words.ndim > 1:
            return [vector.to_indices() for vector in self]
        return list(np.flatnonzero(np.asarray(self)).tolist())

    def to_sparse(self) -> Any:
        """A SciPy CSR array of integers, a vector to a row. `Vectors.of` takes it back."""
        from scipy.sparse import csr_array

        return csr_array(packed.unpack(self.rows, self.space.n)).astype(np.int32)

    @property
    def shape(self) -> tuple[int, ...]:
        return (*self.words.shape[:-1], self.space.n)

    @property
    def rows(self) -> Words:
        """The packed words, a vector to a row whatever the shape of the batch."""
        return self.words.reshape(-1, self.words.shape[-1])

    @property
    def ones(self) -> Counts:
        """The number of ones of each vector."""
        return packed.count(self.words)

    @property
    def fingerprint(self) -> bytes:
        if self.words.ndim != 1:
            raise InputError(f"a leaf of a structure is one vector, not a batch of shape {self.shape}")
        return blake2b(self.words.tobytes(), digest_size=16).digest()

    def with_rows(self, rows: Words) -> "Vectors":
        """Other vectors in a batch of the same shape."""
        return Vectors(self.space, rows.reshape(self.words.shape))

    def broadcast(self, other: "Vectors | ArrayLike") -> tuple["Vectors", "Vectors"]:
        """These vectors and others, repeated as needed to pair up row by row."""
        other = Vectors.of(self.space, other)
        if self.shape == other.shape:
            return self, other
        try:
            left, right = np.broadcast_arrays(self.words, other.words)
        except ValueError:
            raise InputError(f"batches of shapes {self.shape} and {other.shape} do not pair up") from None
        return Vectors(self.space, left), Vectors(self.space, right)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return packed.unpack(self.words, self.space.n).astype(dtype or np.bool_, copy=False)

    def __len__(self) -> int:
        if self.words.ndim == 1:
            raise TypeError("a single vector is not a batch; np.asarray(vector) gives its bits")
        return len(self.words)

    def __getitem__(self, key: Any) -> Self:
        keys = key if isinstance(key, tuple) else (key,)
        if self.words.ndim == 1 and key is not None:
            raise TypeError("a single vector is not a batch; np.asarray(vector) gives its bits")
        axes = sum(part is not None for part in keys)
        if axes >= self.words.ndim or any(part is Ellipsis for part in keys[:-1]):
            raise IndexError("an index picks vectors from the batch; np.asarray(vectors) gives their bits")
        return type(self)(self.space, self.words[(*keys, slice(None))])

    def __iter__(self) -> Iterator[Self]:
        return (self[row] for row in range(len(self)))

    def _bitwise(self, operation: Callable[[Words, Words], Words], other: "Vectors | ArrayLike") -> "Vectors":
        left, right = self.broadcast(other)
        return Vectors(self.space, operation(left.words, right.words))

    def __or__(self, other: "Vectors | ArrayLike") -> "Vectors":
        return self._bitwise(np.bitwise_or, other)

    def __and__(self, other: "Vectors | ArrayLike") -> "Vectors":
        return self._bitwise(np.bitwise_and, other)

    def __xor__(self, other: "Vectors | ArrayLike") -> "Vectors":
        return self._bitwise(np.bitwise_xor, other)

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__

    def __invert__(self) -> "Vectors":
        return Vectors(self.space, packed.clear_padding(~self.words, self.space.n))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, np.ndarray):
            return np.array_equal(self, other)
        if not isinstance(other, Vectors):
            return NotImplemented
        return self.space == other.space and np.array_equal(self.words, other.words)

    def __hash__(self) -> int:
        return hash(self.words.tobytes())

    def __repr__(self) -> str:
        if self.words.ndim == 1:
            return f"<Vectors: one of {self.space.n} bits, with {self.ones} ones>"
        return f"<Vectors of shape {self.shape}>"


def stand_in_space(bits: Any) -> Space:
    """A space in which to compute on plain arrays. No device has it, so its vectors must not reach users."""
    try:
        shape = np.shape(bits)
    except ValueError:
        raise InputError(_RAGGED) from None
    if not shape or not shape[-1]:
        raise InputError(f"expected vectors or an array of 0 and 1, not {bits!r:.40}")
    return Space(n=shape[-1], m=1)


def _pack_checked(array: NDArray[Any]) -> Words:
    if array.dtype == np.bool_:
        return packed.pack(array)
    bits = array == 1
    if np.count_nonzero(bits) != np.count_nonzero(array):
        raise InputError(f"a vector holds only 0 and 1, not {array[~bits & (array != 0)][0]}")
    return packed.pack(bits)
