"""Decodes one digest: heads, then edges, then structures until one has the vector's seal."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.decoding.assembly import Assembly
from thinwire.golden.decoding.evidence import Evidence
from thinwire.golden.decoding.probes import SURE, Probes, Target, surprise
from thinwire.golden.decoding.vocabulary import Vocabulary
from thinwire.golden.encodings.digest import plan_digest, plan_seal, seal_ones
from thinwire.golden.structures import Edge, Head, Link, Structure

DEFAULT_WORK = 50_000


@dataclass(frozen=True)
class Decoded:
    """What a vector was found to hold."""

    structure: Structure | None
    """If not `whole`, the set of the sure parts, as in `{f(a), g(@2=b), c}`; or None if there are none."""
    exact: bool
    """Whether encoding `structure` again gives the very same bits."""
    whole: bool
    """Whether the vector holds the seal of `structure`, as it does even after losing or gaining some ones."""
    symbols: frozenset[str]
    """The heads that are sure."""
    links: tuple[Link, ...]
    """The edges that are sure, as `(parent's head, role, child's head)`."""


def decode(target: Target, vector: Vectors, vocabulary: Vocabulary, work: int) -> Decoded:
    """Test at most `work` parts, so that the result is the same on every machine and target."""
    probes = Probes(target, vector, work)
    evidence = Evidence(probes, vocabulary)
    assembly = None
    for _ in evidence.rounds():
        assembly = Assembly(evidence)
        for structure, sure in _sealed(probes, assembly.candidates()):
            exact = target.evaluate([structure], plan_digest)[0] == vector
            if exact or sure:
                symbols = frozenset(head for head in structure.heads if isinstance(head, str))
                return Decoded(structure, exact, True, symbols, tuple(structure.links))
    links = (assembly or Assembly(evidence)).sure_links()
    return Decoded(_parts(evidence.symbols, links), False, False, frozenset(evidence.symbols), tuple(links))


def _sealed(probes: Probes, candidates: Iterator[Structure]) -> Iterator[tuple[Structure, bool]]:
    """The candidates whose seal is in the vector, each with whether chance could not have put it there."""
    ones = seal_ones(probes.space)
    size = 2
    while probes.work and (batch := list(islice(candidates, size))):
        for structure, seal in probes.contained(batch, plan_seal, ones).items():
            yield structure, surprise(len(seal.present), ones, probes.density) >= SURE
        # Building and hashing a candidate is work too.
        probes.afford(sum(len(structure.edges) for structure in batch) // 8)
        size = min(2 * size, 32)


def _parts(symbols: list[str], links: list[Link]) -> Structure | None:
    """Each edge stands alone, since nothing says that a head which two edges share is one node."""
    heads: list[Head] = [None]
    edges: list[Edge] = []
    for parent, role, child in links:
        edges += [(0, None, len(heads)), (len(heads), role, len(heads) + 1)]
        heads += [parent, child]
    for symbol in sorted(set(symbols).difference(heads)):
        edges.append((0, None, len(heads)))
        heads.append(symbol)
    return Structure(heads, edges) if edges else None
