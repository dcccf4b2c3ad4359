"""The search core, beside faiss on this CPU."""

from random import Random
from typing import Any

import numpy as np

from bench.harness import peers, survival, timing
from bench.harness.routing import FASTEST, route
from bench.harness.sections import table
from bench.harness.streaming import compiled
from thinwire.golden.codes import packed
from thinwire.golden.memories.items import Items
from thinwire.hdl.cores.catalogue import choose
from thinwire.hdl.cores.traffic import Traffic, ask, store
from thinwire.hdl.search.search import HIT, USER

SHAPE = {"n": 10_000, "items": 216, "k": 5}
AIM = 140e6
DENSITIES = (0.01, 0.1)
QUERIES = 200


def measure() -> dict[str, Any]:
    choice, rng = choose("search", **SHAPE), np.random.default_rng(0)
    n, k, width = (choice.parameters[name] for name in ("n", "k", "width"))
    items = Items(n, packed.pack(rng.random((SHAPE["items"], n)) < 0.06))
    batches = [packed.pack(rng.random((QUERIES, n)) < density) for density in DENSITIES]
    traffic = Traffic(width, Random(0))
    store(traffic, items)
    for query in np.concatenate([batches[0][:1], *batches]):
        ask(traffic, items, int.from_bytes(query.tobytes(), "little"), k)
    ends = compiled(choice.build(), traffic)[k - 1 :: k][::QUERIES]

    routed = route(choice.build, frequency=AIM)
    survival.check(routed["folder"], inputs=width + USER.size, outputs=HIT.size // 2)
    rows = []
    for density, batch, start, end in zip(DENSITIES, batches, ends[:-1], ends[1:], strict=True):
        cycles = (end - start) / QUERIES
        peer = QUERIES * len(items) / timing.seconds(peers.faiss_search(items.words, batch, k))
        rate = len(items) / cycles * min(routed["fmax"], FASTEST)
        rows.append({"density": density, "cycles": cycles, "comparisons_s": rate, "faiss_s": peer})
    area = {name: routed[name] for name in ("fmax", "luts", "flip_flops", "block_rams", "dsps")}
    return {**choice.parameters, **area, "queries": rows, "machine": timing.machine()}


def report(results: dict[str, Any]) -> str:
    rows = [
        [f"{row['density']:.0%}", row["cycles"], ours / 1e6, theirs / 1e6, ours / theirs]
        for row in results["queries"]
        for ours, theirs in [(row["comparisons_s"], row["faiss_s"])]
    ]
    opening = (
        "## Search\n\n"
        "The `search` core finds the top {k} of {items} items at n={n:,}, with {width} bits a word. "
        "Routed, it takes {luts:,} LUT4, {flip_flops:,} flip-flops, {block_rams} block RAMs and {dsps} "
        "multipliers, at {mhz:.0f} MHz. Queries come back to back, with their loading and scoring counted. "
        "faiss's `IndexBinaryFlat` ranks the same vectors by Hamming distance, on one CPU core ({machine})."
    ).format(**results, mhz=results["fmax"] / 1e6)
    headings = ["Query density", "Clocks a query", "Million comparisons/s", "faiss", "Times faiss"]
    return f"{opening}\n\n{table(headings, rows)}"
