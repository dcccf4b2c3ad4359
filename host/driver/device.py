"""The calls that every target answers."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Self, TypeVar

from numpy.typing import ArrayLike

from thinwire.driver import procedures
from thinwire.driver.associative import Willshaw
from thinwire.driver.backend import Advance, Backend, Stats
from thinwire.driver.batches import as_batch, as_symbols, blamed, failures
from thinwire.driver.chunks import Chunks
from thinwire.golden.checks import one_of, whole
from thinwire.golden.codes import packed
from thinwire.golden.codes.packed import Counts, Words
from thinwire.golden.codes.space import Space
from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.decoding.decoder import DEFAULT_WORK, Decoded, decode
from thinwire.golden.decoding.vocabulary import Vocabulary
from thinwire.golden.encodings.plan import Plan
from thinwire.golden.encodings.schemes import DEFAULT_SCHEME, SCHEMES, plans
from thinwire.golden.errors import Error, InputError, TargetError
from thinwire.golden.memories.items import Items
from thinwire.golden.memories.scoring import Ranking
from thinwire.golden.structures import Structure, as_structure
from thinwire.golden.thinning.requests import DEFAULT_MODE, request
from thinwire.indexes.index import Index

Item = TypeVar("Item")
Bits = Vectors | ArrayLike


class Device:
    """A target, opened by `connect`. Its calls take `Vectors`, or arrays of 0 and 1 of shape `(..., n)`."""

    def __init__(self, target: str, space: Space, backend: Backend, *, progress: bool = False) -> None:
        self.target, self.space = target, space
        self._open: Backend | None = backend
        self._shows_progress = progress
        self._final_stats = Stats()
        self._vocabulary: Vocabulary | None = None

    def vectors(self, bits: Bits) -> Vectors:
        """Pack an array of 0 and 1, or gather a list of vectors into a batch."""
        return Vectors.of(self.space, bits)

    def atoms(self, symbols: str | Iterable[str]) -> Vectors:
        """The codevector of each symbol: `m` ones, fixed by its name and the space's seed."""
        atoms = self.evaluate(as_symbols(symbols), lambda plan, name: plan.symbol(name, self.space.m))
        return atoms[0] if isinstance(symbols, str) else atoms

    def thin(
        self,
        vectors: Bits,
        *,
        mode: str = DEFAULT_MODE,
        label: int | None = None,
        ones: int | None = None,
        context: Bits | None = None,
        stop: str | None = None,
        k: int | None = None,
        shifts: Iterable[int] | None = None,
    ) -> Vectors:
        """Context-Dependent Thinning of each vector, by itself or by `context`.

        `mode` is "subtractive" or "additive", and `label` (from 1) picks the shifts. K is chosen to leave
        about `ones` ones, by default m: from the measured ones, or with `stop="count"` as in Figure 4B.
        A vector that is sparse enough passes unchanged; one that cannot be thinned is a `ThinningError`.

        With `k`, the shifts are exactly `space.shifts(label, k)`; with `shifts`, exactly those.
        """
        asked = request(self.space, mode=mode, label=label, ones=ones, stop=stop, k=k, shifts=shifts)
        z = self.vectors(vectors)
        if context is None:
            return z.with_rows(self._backend.thin(z.rows, None, asked))
        z, context = z.broadcast(context)
        return z.with_rows(self._backend.thin(z.rows, context.rows, asked))

    def conjoin(self, components: Iterable[Bits]) -> Vectors:
        """Direct conjunctive thinning (section 4.1): the AND of a list of vectors, or of batches."""
        return procedures.conjoin(self, components)

    def thin_permutive(self, vectors: Bits, *, label: int = 1) -> Vectors:
        """Permutive thinning (section 4.2): each vector AND itself shifted by the label's first shift."""
        return self.thin(vectors, mode="additive", label=label, k=1)

    def thin_exclusive(
        self,
        components: Iterable[Bits],
        *,
        mode: str = DEFAULT_MODE,
        label: int | None = None,
        ones: int | None = None,
        k: int | None = None,
        shifts: Iterable[int] | None = None,
    ) -> Vectors:
        """Self-exclusive thinning (section 5): the OR of the components, each thinned by all the others.

        The options are those of `thin`, but there is a single pass, with one K for all the components.
        """
        asked = request(self.space, mode=mode, label=label, ones=ones, k=k, shifts=shifts)
        return procedures.thin_exclusive(self, components, asked)

    def thin_permuted(
        self, vectors: Bits, permutations: ArrayLike, *, mode: str = DEFAULT_MODE, context: Bits | None = None
    ) -> Vectors:
        """Thinning by K permutations, of shape `(K, n)`, in place of shifts. On `golden` only."""
        return procedures.thin_permuted(self, vectors, permutations, mode, context)

    def bind(self, roles: Bits, fillers: Bits, *, mode: str = DEFAULT_MODE, label: int = 1) -> Vectors:
        """Order by role binding (section 8.2): each role and its filler, superposed and thinned."""
        return procedures.bind(self, roles, fillers, request(self.space, mode=mode, label=label))

    def place(self, vectors: Bits, position: int, *, label: int = 1) -> Vectors:
        """Order by shift (section 8.2): the vectors at a position of a bracket. 0 is the head's."""
        return procedures.place(self, vectors, position, label)

    def shift(self, vectors: Bits, by: int) -> Vectors:
        """A cyclic shift, which reads `z[(i + by) % n]` into place `i`."""
        z = self.vectors(vectors)
        return z.with_rows(self._backend.shift(z.rows, whole("a shift", by) % self.space.n))

    def overlap(self, x: Bits, y: Bits) -> Counts:
        """The ones that `x` and `y` share, row by row."""
        x, y = self.vectors(x).broadcast(y)
        return self._backend.overlap(x.rows, y.rows).reshape(x.shape[:-1])[()]

    def encode(self, structures: Any, scheme: str = DEFAULT_SCHEME) -> Vectors:
        """The vector of each structure in a list: call syntax, a `Structure`, or tuples, lists and dicts."""
        batch, single = as_batch(structures)
        vectors = self.encode_batch(batch, scheme, lambda position: as_structure(batch[position]))
        return vectors[0] if single else vectors

    def encode_batch(
        self,
        batch: Sequence[Any],
        scheme: str,
        read: Callable[[int], Structure],
        skipped: dict[int, Error] | None = None,
    ) -> Vectors:
        """The vector of `read(position)` for each item. A structure is not kept, and may be read again.

        An error names its item. Given an empty `skipped`, it goes there by position, and the item has no row.
        """
        planner = SCHEMES[one_of("scheme", scheme, SCHEMES)]
        words, errors = packed.zeros(len(batch), self.space.n), {} if skipped is None else skipped

        def fill(some: range) -> Iterator[int]:
            rows = words[some.start - len(errors) :]
            return self._fill(rows, some, lambda plan, position: planner(plan, read(position)), advance)

        with self._progress(len(batch), "encoding") as advance:
            for position, error in failures(fill, len(batch)):
                named = len(batch) > 1 or getattr(batch[0], "id", None)
                errors[position] = blamed(error, position, batch[position]) if named else error
                if skipped is None:
                    raise errors[position] from None
        return Vectors(self.space, words[: len(batch) - len(errors)])

    def decode(self, vectors: Bits, symbols: Iterable[str], *, work: int = DEFAULT_WORK) -> Any:
        """Rebuild the structure of a digest from `symbols`, its possible heads and role names.

        Gives a `Decoded`, or for a batch a list of them. At most `work` parts are tested for each vector.
        """
        z, work = self.vectors(vectors), whole("work", work, 1)
        if isinstance(symbols, str):
            raise InputError("symbols is a list of the possible heads and role names, not one string")
        names = frozenset(as_symbols(symbols, ordered=False))
        if self._vocabulary is None or self._vocabulary.names != names:
            self._vocabulary = Vocabulary(self, names)
        found: list[Decoded] = []
        with self._progress(len(z.rows), "decoding") as advance:
            for row in z.rows:
                found.append(decode(self, Vectors(self.space, row), self._vocabulary, work))
                advance(1)
        return found if z.words.ndim > 1 else found[0]

    def index(self, items: Any, *, ids: Iterable[Any] | None = None, scheme: str = DEFAULT_SCHEME) -> Index:
        """An index of structures, or of vectors. `ids` names the items, in place of their own IDs."""
        return Index.of(self, items, ids, one_of("scheme", scheme, SCHEMES))

    def load(self, path: str | os.PathLike[str]) -> Index:
        """The index that `Index.save` wrote. It must be of this device's space."""
        return Index.load(self, path)

    def willshaw(self, patterns: Bits = ()) -> Willshaw:
        """An associative memory (equation 2.4) that holds these patterns."""
        memory = Willshaw(self)
        memory.store(patterns)
        return memory

    def chunks(self, structures: Any = None, *, symbols: Iterable[str] = ()) -> Chunks:
        """A memory for retrieval (section 6): the structures' `nested` brackets, and further symbols."""
        batch = [] if structures is None else as_batch(structures)[0]
        return Chunks(self, batch, as_symbols(symbols, ordered=False))

    def run(self, plan: Plan, results: Sequence[int]) -> Vectors:
        """The vectors of some steps of a plan."""
        return Vectors(self.space, self._backend.evaluate(plan, results, lambda _: None))

    def rank(self, items: Items, queries: Vectors, k: int) -> Ranking:
        """The integer ranks behind `Index.search`, for `k` from 1 to the number of items."""
        with self._progress(len(queries.rows), "searching") as advance:
            return self._backend.search(items, queries.rows, k, advance)

    @property
    def stats(self) -> Stats:
        """Compute cycles, link bytes and the clock, so far."""
        return self._final_stats if self._open is None else self._open.stats()

    @property
    def info(self) -> dict[str, Any]:
        """The target's build and limits, with its slots and items at this n."""
        return self._backend.info()

    def close(self) -> None:
        """Let go of the target. `stats` keeps its last values."""
        try:
            with suppress(TargetError):  # Work that is done must not fail for the sake of its statistics.
                self._final_stats = self.stats
        finally:
            self._release()

    def _release(self) -> None:
        backend, self._open = self._open, None
        if backend is not None:
            backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        # After an error or Ctrl-C, do not wait for a board that may be gone.
        (self.close if kind is None else self._release)()

    def __repr__(self) -> str:
        return f"<Device {self.target} for {self.space}>"

    @property
    def _backend(self) -> Backend:
        if self._open is None:
            raise TargetError(f"the connection to {self.target} has been closed")
        return self._open

    def evaluate(self, items: Sequence[Item], planner: Callable[[Plan, Item], int]) -> Vectors:
        """For each item, the vector of the step that `planner(plan, item)` adds to a plan."""
        words = packed.zeros(len(items), self.space.n)
        with self._progress(len(items), "encoding") as advance:
            for _ in self._fill(words, items, planner, advance):
                pass
        return Vectors(self.space, words)

    def _fill(
        self, words: Words, items: Iterable[Item], planner: Callable[[Plan, Item], int], advance: Advance
    ) -> Iterator[int]:
        """Write the items' vectors into the first rows of `words`, and yield how many after each plan."""
        for plan, results in plans(self.space, items, planner):
            words[: len(results)] = self._backend.evaluate(plan, results, advance)
            words = words[len(results) :]
            yield len(results)

    @contextmanager
    def _progress(self, total: int, work: str) -> Iterator[Advance]:
        if not self._shows_progress:
            yield lambda _: None
            return
        from tqdm import tqdm

        with tqdm(total=total, desc=work, unit="", delay=1, leave=False, disable=None) as bar:
            yield bar.update
