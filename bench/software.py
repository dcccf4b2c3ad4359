"""The `golden` target, beside other software on this CPU."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np

import thinwire as tw
from bench.harness import forms, peers, timing
from bench.harness.sections import table

BATCH, K, FORMS, ITEMS, QUERIES = 10_000, 34, 1000, 100_000, 100
ROLL_BATCHES = (1, 16, 64, 256)

Row = tuple[str, float, str, float]
"""A job and its seconds for an item, and then the peer and its seconds."""


def measure() -> dict[str, Any]:
    dev = tw.connect("golden", tw.Space(seed=2027))
    rows = [*_thinning(dev), *_encoding(dev), *_searching(dev)]
    versions = {name: version(name) for name in ("numpy", "numkong", "faiss-cpu", "holovec")}
    return {"rows": rows, "forms": forms.source(), "machine": timing.machine(), "versions": versions}


def _each(work: Callable[[], object], items: int) -> float:
    return timing.seconds(work) / items


def _thinning(dev: tw.Device) -> Iterator[Row]:
    atoms = dev.atoms([str(name) for name in range(BATCH + 1)])
    z, shifts = atoms[1:] | atoms[:-1], dev.space.shifts(1, K)
    singles = list(z[:100])
    rolls = [
        _each(partial(peers.rolled, np.asarray(z[:rows]).squeeze(), shifts), rows) for rows in ROLL_BATCHES
    ]
    holovec = timing.seconds(peers.holovec_thinning(dev.space.n)), "HoloVec"
    seconds, peer = min((min(rolls), "`np.roll`, at its best batch size"), holovec)
    yield f"thin, batch of {BATCH:,}", _each(partial(dev.thin, z), BATCH), peer, seconds
    yield f"thin with `k={K}`, batch of {BATCH:,}", _each(partial(dev.thin, z, k=K), BATCH), peer, seconds
    seconds, peer = min((rolls[0], "`np.roll`"), holovec)
    yield "thin, one vector", _each(lambda: [dev.thin(one) for one in singles], len(singles)), peer, seconds


def _encoding(dev: tw.Device) -> Iterator[Row]:
    trees = forms.sample(FORMS)
    texts, names = [tree.text for tree in trees], sorted({name for tree in trees for name in tree.symbols})
    atoms = dict(zip(names, np.asarray(dev.atoms(names)), strict=True))
    plain = _each(lambda: [peers.rolled_encoding(dev.space, atoms, tree) for tree in trees], len(trees))
    for scheme in "nested", "digest":
        ours = _each(partial(dev.encode, texts, scheme), len(texts))
        yield f"parse and encode, `{scheme}`", ours, "`np.roll` at each node", plain


def _searching(dev: tw.Device) -> Iterator[Row]:
    index = dev.index(dev.encode(forms.generated(ITEMS, seed=1)))
    queries = dev.encode(forms.generated(QUERIES, seed=2))
    for name, asked in ("one query", queries[:1]), (f"batch of {QUERIES}", queries):
        ours = _each(partial(index.search, asked, 5), len(asked))
        theirs = _each(peers.faiss_search(index.vectors.rows, asked.rows, 5), len(asked))
        yield f"search {ITEMS:,} items, {name}", ours, "faiss `IndexBinaryFlat`", theirs


def report(results: dict[str, Any]) -> str:
    rows = [
        [job, ours * 1e6, peer, theirs * 1e6, theirs / ours] for job, ours, peer, theirs in results["rows"]
    ]
    versions = ", ".join(f"{name} {number}" for name, number in results["versions"].items())
    return f"""## The golden model

Each job at n=10,000, beside the fastest peer, on one CPU core ({results["machine"]}).

{table(["Job", "µs an item", "Peer", "Its µs", "Times as fast"], rows)}

- Thinning is of two components. Unless `k` is given, thinwire also counts, chooses K and trims.
  `np.roll` only applies {K} shifts.
- The {FORMS:,} structures are {results["forms"]}. The peer is given parsed trees and their atoms.
- Search finds the top 5 of generated digests. Its time does not depend on their density.

Versions: {versions}.
"""
