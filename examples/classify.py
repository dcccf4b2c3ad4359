"""Classify the rows of a CSV by the nearest class prototype, and report the held-out accuracy.

python examples/classify.py agaricus-lepiota.data --label 1 --no-header
"""

import argparse
import random

import numpy as np

import thinwire as tw


def prototypes(device: tw.Device, members: tw.Vectors, count: int) -> list[tw.Vectors]:
    """A class is seldom one cluster, so bundle the members that are nearest to each of its first few."""
    nearest = np.array([hits[0].position for hits in device.index(members[:count]).search(members, k=1)])
    return [tw.bundle(members[nearest == first]) for first in np.unique(nearest)]


def classify(path: str, label: str, header: bool, target: str, count: int = 64, seed: int = 0) -> float:
    """Train on a random four fifths of the rows, and test on the rest."""
    # The label is read as the ID, which is never encoded.
    rows = tw.read(path, format="csv", id=label, header=header)
    random.Random(seed).shuffle(rows)
    test, train = rows[: len(rows) // 5], rows[len(rows) // 5 :]
    with tw.connect(target, tw.Space(seed=seed), progress=True) as device:
        index = device.index([])
        for name in sorted({str(row.id) for row in train}):
            some = prototypes(device, device.encode([row for row in train if row.id == name]), count)
            index.add(some, ids=[name] * len(some))
        found = index.search(test, k=1)
    return sum(hits[0].id == row.id for hits, row in zip(found, test, strict=True)) / len(test)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--label", required=True, help="the column of classes, by name or number from 1")
    parser.add_argument("--no-header", action="store_true")
    parser.add_argument("--prototypes", type=int, default=64, help="the most for one class")
    parser.add_argument("--on", default="sim")
    args = parser.parse_args()
    if args.prototypes < 1:
        parser.error("a class needs at least one prototype")
    accuracy = classify(args.file, args.label, not args.no_header, args.on, args.prototypes)
    print(f"held-out accuracy: {accuracy:.1%}")
