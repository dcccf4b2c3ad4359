"""`thinwire compare`: the similarity of two structures."""

import argparse
import os

import numpy as np

from thinwire.cli.encoding import encode_structures
from thinwire.cli.options import add_space_options, add_target_options, open_target, scheme_of
from thinwire.cli.output import add_json_option, one_line, report
from thinwire.cli.reading import add_reading_options, read_files
from thinwire.golden.errors import InputError
from thinwire.golden.memories.scoring import similarity
from thinwire.readers.formats import BY_EXTENSION, parse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="A")
    parser.add_argument("second", metavar="B")
    parser.add_argument("--files", action="store_true", help="A and B are files (default: by their names)")
    add_reading_options(parser)
    add_json_option(parser)
    add_space_options(parser)
    add_target_options(parser)


def run(args: argparse.Namespace) -> None:
    names = args.first, args.second
    for_files = args.files or args.column or args.id or args.ignore or args.no_header or args.separator
    files = bool(for_files) or any(map(_names_a_file, names))
    # Leaving out an entry that cannot be read would pair all later ones wrongly.
    strict = argparse.Namespace(**vars(args) | {"skip_bad": False})
    first, second = (
        read_files([name], strict) if files else [parse(name, args.format or "call")] for name in names
    )
    if len(first) != len(second):
        raise InputError(f"{names[0]} has {len(first):,} structures and {names[1]} has {len(second):,}")
    with open_target(args) as device:
        (in_first, x), (in_second, y) = (
            encode_structures(device, side, scheme_of(args), skip_bad=args.skip_bad)
            for side in (first, second)
        )
        pairs, x_rows, y_rows = np.intersect1d(in_first, in_second, return_indices=True)
        if not len(pairs):
            raise InputError("there is no pair of which both structures can be encoded")
        if len(pairs) < len(first):
            x, y = x[x_rows], y[y_rows]
        shared = device.overlap(x, y)
    scores = similarity(device.space.n, shared, x.ones, y.ones).tolist()
    facts, lines = [], []
    for row, ones in enumerate(zip(x.ones.tolist(), y.ones.tolist(), strict=True)):
        ids = [first[pairs[row]].id, second[pairs[row]].id] if files else []
        facts.append({"similarity": scores[row], "overlap": int(shared[row]), "ones": ones, "ids": ids})
        lines.append("  ".join([f"{scores[row]:.3f}", *map(one_line, ids)]))
    report(args, facts if files else facts[0], lines)


def _names_a_file(name: str) -> bool:
    """A bare symbol may happen to name a file, so it takes an extension: a format's, or any if it exists."""
    extension = os.path.splitext(name)[1].lower()
    return extension in BY_EXTENSION or (bool(extension) and os.path.isfile(name))
