"""Classify the rows of a CSV by the nearest class prototype, and report the held-out accuracy.

python examples/classify.py agaricus-lepiota.data --label 1 --no-header
"""

import argparse
import random

import thinwire as tw


def classify(path: str, label: str, header: bool, target: str, seed: int = 0) -> float:
    """Train on a random four fifths of the rows, and test on the rest."""
    # The label is read as the ID, which is never encoded.
    rows = tw.read(path, format="csv", id=label, header=header)
    random.Random(seed).shuffle(rows)
    test, train = rows[: len(rows) // 5], rows[len(rows) // 5 :]
    classes = sorted({str(row.id) for row in train})
    with tw.connect(target, tw.Space(seed=seed), progress=True) as device:
        prototypes = [tw.bundle(device.encode([row for row in train if row.id == name])) for name in classes]
        found = device.index(prototypes, ids=classes).search(test, k=1)
    return sum(hits[0].id == row.id for hits, row in zip(found, test, strict=True)) / len(test)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--label", required=True, help="the column of classes, by name or number from 1")
    parser.add_argument("--no-header", action="store_true")
    parser.add_argument("--on", default="sim")
    args = parser.parse_args()
    print(f"held-out accuracy: {classify(args.file, args.label, not args.no_header, args.on):.1%}")
