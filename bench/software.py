"""The `golden` target, beside other software on this CPU."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from operator import itemgetter
from typing import Any

import numpy as np

import thinwire as tw
from bench.harness import forms, peers, timing
from bench.harness.sections import table

BATCH, K, FORMS, ITEMS, QUERIES = 10_000, 34, 1000, 100_000, 100
RUNS = 5
ROLL_BATCHES = (1, 16, 64, 256)

Row = tuple[str, float, str, float, int]
"""A job and its seconds for an item, the peer and its seconds, and the ratio that is aimed at."""


def measure() -> dict[str, Any]:
    dev = tw.connect("golden", tw.Space(seed=2027))
    rows = [*thinning(dev), *(row for name in forms.names() for row in encoding(dev, name)), *searching(dev)]
    versions = {name: version(name) for name in ("numpy", "numkong", "faiss-cpu", "holovec")}
    return {"rows": rows, "machine": timing.machine(), "versions": versions}


def _each(work: Callable[[], object], items: int) -> float:
    return timing.seconds(work) / items


def _check(agrees: bool) -> None:
    if not agrees:
        raise RuntimeError("the peer and the golden model do different work")


def thinning(dev: tw.Device) -> Iterator[Row]:
    atoms = dev.atoms([str(name) for name in range(BATCH + 1)])
    z, shifts = atoms[1:] | atoms[:-1], dev.space.shifts(1, K)
    singles = list(z[:100])
    _check(dev.thin(z[:100], k=K) == peers.rolled(np.asarray(z[:100]), shifts))
    rolls = [
        _each(partial(peers.rolled, np.asarray(z[:rows]).squeeze(), shifts), rows) for rows in ROLL_BATCHES
    ]
    holovec = timing.seconds(peers.holovec_thinning(dev.space.n)), "HoloVec"
    seconds, peer = min((min(rolls), "`np.roll`, at its best batch size"), holovec)
    yield f"thin, batch of {BATCH:,}", _each(partial(dev.thin, z), BATCH), peer, seconds, 10
    yield f"thin with `k={K}`, batch of {BATCH:,}", _each(partial(dev.thin, z, k=K), BATCH), peer, seconds, 10
    seconds, peer = min((rolls[0], "`np.roll`"), holovec)
    yield (
        "thin, one vector",
        _each(lambda: [dev.thin(one) for one in singles], len(singles)),
        peer,
        seconds,
        2,
    )


def encoding(dev: tw.Device, name: str) -> Iterator[Row]:
    trees = forms.sample(FORMS, name)
    peer, nodes = peers.RolledEncoder(dev, trees), np.mean([len(tree.heads) for tree in trees])
    for scheme in "nested", "digest":
        # Each run gets new trees, since a tree remembers its fingerprint.
        runs = [[tw.Structure(tree.heads, tree.edges) for tree in trees] for _ in range(RUNS)]
        ours, vectors = min(
            (timing.once(partial(dev.encode, run, scheme)) for run in runs), key=itemgetter(0)
        )
        plain = (timing.once(partial(list, map(getattr(peer, scheme), run))) for run in runs[:2])
        theirs, bits = min(plain, key=itemgetter(0))
        _check(vectors == np.array(bits) if scheme == "nested" else tw.similarity(vectors, bits).mean() > 0.5)
        job = f"encode `{name}` ({nodes:.0f} nodes), `{scheme}`"
        yield job, ours / len(trees), "`np.roll` at each node", theirs / len(trees), 10


def searching(dev: tw.Device) -> Iterator[Row]:
    index = dev.index(dev.encode(forms.generated(ITEMS, seed=1)))
    queries = index.vectors[:: ITEMS // QUERIES]
    for name, asked in ("one query", queries[:1]), (f"batch of {QUERIES}", queries):
        ours, theirs = partial(index.search, asked, 5), peers.faiss_search(index.vectors.rows, asked.rows, 5)
        _check(index.vectors[[hits[0].position for hits in ours()]] == index.vectors[theirs()[1][:, 0]])
        job = f"search {ITEMS:,} items, {name}"
        yield job, _each(ours, len(asked)), "faiss `IndexBinaryFlat`", _each(theirs, len(asked)), 1


def report(results: dict[str, Any]) -> str:
    rows = [
        [
            job,
            ours * 1e6,
            peer,
            theirs * 1e6,
            theirs / ours,
            aim if theirs >= aim * ours else f"{aim}, **missed**",
        ]
        for job, ours, peer, theirs, aim in results["rows"]
    ]
    versions = ", ".join(f"{name} {number}" for name, number in results["versions"].items())
    return f"""## The golden model

Each job at n=10,000, beside the fastest peer, on one CPU core ({results["machine"]}).

{table(["Job", "µs an item", "Peer", "Its µs", "Times as fast", "Aim"], rows)}

- Thinning is of two components. Unless `k` is given, thinwire also counts, chooses K and trims.
  `np.roll` only applies {K} shifts.
- Encoding is of up to {FORMS:,} parsed trees. The peer is also given its atoms. It computes the same bits for
  `nested`, and for `digest` a simpler vector, without marks or a seal.
- Search finds the top 5 of generated digests. Its time does not depend on their density.

Versions: {versions}.
"""
