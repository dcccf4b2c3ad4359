"""`make eval DATA=DIR`: how well the default encoding ranks and decodes, beside a bag of symbols."""

import argparse
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import thinwire as tw
from bench.harness import forms
from thinwire.golden.structures import MAX_SIZE

Structures = list[tw.Structure]
Rows = Iterator[tuple[str, float, float]]

SIZES = {f"{low}-{high}": (low, high) for low, high in [(1, 10), (11, 20), (21, 50), (51, 100)]}
SIZES |= {"over 100": (101, MAX_SIZE), "all": (1, MAX_SIZE)}


def bag(x: tw.Structure, y: tw.Structure) -> float:
    """The baseline: Jaccard's index of the sets of heads."""
    return len({*x.heads} & {*y.heads}) / len({*x.heads, *y.heads})


def cosine(x: tw.Structure, y: tw.Structure) -> float:
    a, b = {*x.heads, *x.links}, {*y.heads, *y.links}
    return float(len(a & b) / (len(a) * len(b)) ** 0.5)


def pruned(tree: tw.Structure, keep: Callable[[int], bool]) -> tw.Structure:
    numbers, edges = {0: 0}, []
    for parent, role, child in tree.edges:
        if parent in numbers and keep(child):
            edges.append((numbers[parent], role, numbers.setdefault(child, len(numbers))))
    return tw.Structure([tree.heads[node] for node in numbers], edges)


def leaves(tree: tw.Structure) -> list[int]:
    return sorted(set(range(len(tree.heads))) - {parent for parent, _, _ in tree.edges})


def changed(tree: tw.Structure, other: tw.Structure, rng: random.Random) -> tw.Structure:
    """The tree less a subtree, or with a leaf replaced by one of the other's."""
    if tree.edges and rng.random() < 0.5:
        return pruned(tree, rng.randrange(1, len(tree.heads)).__ne__)
    heads = list(tree.heads)
    heads[rng.choice(leaves(tree))] = other.heads[rng.choice(leaves(other))]
    return tw.Structure(heads, tree.edges)


def swapped(tree: tw.Structure) -> tw.Structure:
    heads, last = list(tree.heads), leaves(tree)[-2:]
    heads[last[0]], heads[last[-1]] = heads[last[-1]], heads[last[0]]
    return tw.Structure(heads, tree.edges)


def half(tree: tw.Structure, rng: random.Random) -> tw.Structure:
    """Drop random subtrees, never so large that less than half of the nodes stay."""
    wanted = len(tree.heads) // 2
    while len(tree.heads) > wanted:
        smaller = pruned(tree, rng.randrange(1, len(tree.heads)).__ne__)
        tree = smaller if len(smaller.heads) >= wanted else tree
    return tree


def ratings(device: tw.Device, pairs: dict[str, list[Structures]], folder: Path) -> Rows:
    for name, sides in pairs.items():
        both = np.array([tw.similarity(*map(device.encode, sides)), list(map(bag, *sides))])
        if name.endswith("roles"):
            yield f"{name}, % told apart", *100 * (both[:, 1::2] > both[:, ::2]).mean(axis=1)
        else:
            rated = np.loadtxt(folder / f"{name}_ratings.txt")
            yield f"{name}, Pearson x 100", *100 * np.corrcoef(rated, both)[0, 1:]


def retrieval(device: tw.Device, name: str, trees: Structures, sample: int) -> Rows:
    rng, index = random.Random(device.space.seed), device.index(trees)
    bags = [set(tree.heads) for tree in trees]

    def tops(queries: Structures) -> list[Structures]:
        ours = [trees[hits[0].position] for hits in index.search(queries, 1)]
        sets = [set(query.heads) for query in queries]
        best = [np.argmax([(both := len(x & y)) / (len(x) + len(y) - both) for y in bags]) for x in sets]
        return [ours, [trees[at] for at in best]]

    def share(good: Callable[..., bool], queries: Structures, originals: Structures) -> Any:
        return [100 * np.mean(list(map(good, queries, top, originals))) for top in tops(queries)]

    if name != "countries":
        originals = rng.choices(trees, k=sample)
        queries = [changed(tree, rng.choice(trees), rng) for tree in originals]
        yield (
            f"{name}, one change, % as good",
            *share(lambda q, t, o: cosine(q, t) >= cosine(q, o), queries, originals),
        )
        distinct = list({*trees, *map(swapped, originals)})
        same = set(device.encode(distinct)), {frozenset(tree.heads) for tree in distinct}
        yield f"{name}, sharing a vector", len(distinct) - len(same[0]), len(distinct) - len(same[1])
    if name in ("gum", "countries"):
        largest = sorted(trees, key=lambda tree: len(tree.heads))[-50:]
        halves = [half(tree, rng) for tree in largest]
        yield f"{name}, half finds the whole, %", *share(lambda _, top, whole: top == whole, halves, largest)
        yield f"{name}, greatest density, %", 100 * index.vectors.ones.max() / device.space.n, np.nan


def decoding(name: str, trees: Structures, sample: int) -> None:
    symbols = set[str]().union(*(tree.symbols for tree in trees))
    trees, device = random.Random(0).sample(trees, min(sample, len(trees))), tw.connect()
    vectors = device.encode(trees)
    damaged = vectors & (np.random.default_rng(0).random(vectors.shape) >= 0.05)
    rows = list(zip(trees, device.decode(vectors, symbols), device.decode(damaged, symbols), strict=True))
    for size, (low, high) in SIZES.items():
        if some := [row for row in rows if low <= len(row[0].heads) <= high]:
            true = sum(len({*tree.links} & {*worn.links}) for tree, _, worn in some)
            print(
                f"| {name} | {size} | {len(some)} | {np.mean([row[1].exact for row in some]):.1%}",
                sum(one.whole and one.structure != tree for tree, *both in some for one in both),
                f"{np.mean([row[2].whole for row in some]):.1%}",
                f"{true / max(1, sum(len(row[0].links) for row in some)):.1%}",
                f"{sum(len(row[2].links) for row in some) - true} |",
                sep=" | ",
            )


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--sample", type=int, default=500, help="queries and decodings for each set")
    args = parser.parse_args(arguments)
    bamboo = args.data / "bamboo"
    pairs = {
        name: [tw.read(bamboo / f"{name}_{side}.amr") for side in ("src", "tgt")]
        for name in ("sts", "sick", "sts_roles", "sick_roles")
    }
    sets = {name: forms.read(args.data, name) for name in forms.FILES}
    table: dict[str, list[list[float]]] = {}
    for seed in range(args.seeds):
        device = tw.connect("golden", tw.Space(seed=seed))
        for rows in (
            ratings(device, pairs, bamboo),
            *(retrieval(device, *one, args.sample) for one in sets.items()),
        ):
            for check, *figures in rows:
                table.setdefault(check, []).append(figures)
    print("| Check | Digest | Bag of symbols |\n|---|---|---|")
    for check, runs in table.items():
        print(
            "| {} | {:.1f} | {:.1f} |".format(check, *np.mean(runs, axis=0)).replace("nan", "-"), flush=True
        )
    print(
        "\n| Set | Nodes | Tried | Exact | Wrong | 5% dropped: whole | edges found | false edges |\n"
        + "|---" * 8
        + "|"
    )
    for name in "slog", "sumo", "gum":
        decoding(name, sets[name], max(1, args.sample // (10 if name == "gum" else 1)))


if __name__ == "__main__":
    main()
