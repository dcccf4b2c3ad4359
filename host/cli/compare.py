"""`thinwire compare`: the similarity of two structures."""

import argparse
import os

from thinwire.cli.options import add_space_options, add_target_options, open_target
from thinwire.cli.output import add_json_option, one_line, report
from thinwire.cli.reading import add_reading_options, read_files
from thinwire.golden.errors import InputError
from thinwire.golden.memories.scoring import similarity
from thinwire.readers import parse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="A")
    parser.add_argument("second", metavar="B")
    parser.add_argument("--files", action="store_true", help="A and B are files (default: if either exists)")
    add_reading_options(parser)
    add_json_option(parser)
    add_space_options(parser)
    add_target_options(parser)


def run(args: argparse.Namespace) -> None:
    names = args.first, args.second
    # A bare symbol may happen to name a file, so only a name with an extension is taken for one.
    files = args.files or any(os.path.isfile(name) and os.path.splitext(name)[1] for name in names)
    first, second = (
        read_files([name], args) if files else [parse(name, args.format or "call")] for name in names
    )
    if len(first) != len(second):
        raise InputError(f"{names[0]} has {len(first):,} structures and {names[1]} has {len(second):,}")
    with open_target(args) as device:
        x, y = device.encode(first, args.scheme), device.encode(second, args.scheme)
        shared = device.overlap(x, y)
    scores = similarity(device.space.n, shared, x.ones, y.ones).tolist()
    facts, lines = [], []
    for row, ones in enumerate(zip(x.ones.tolist(), y.ones.tolist(), strict=True)):
        ids = [first[row].id, second[row].id] if files else []
        facts.append({"similarity": scores[row], "overlap": int(shared[row]), "ones": ones, "ids": ids})
        lines.append("  ".join([f"{scores[row]:.3f}", *map(one_line, ids)]))
    report(args, facts if files else facts[0], lines)
