"""`thinwire compare`: the similarity of two structures."""

import argparse

from thinwire.cli.options import add_space_options, add_target_options, open_target
from thinwire.cli.output import add_json_option, report
from thinwire.golden.memories.scoring import similarity
from thinwire.readers import FORMATS, parse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="A")
    parser.add_argument("second", metavar="B")
    parser.add_argument(
        "--format", default="call", help=f"one of {', '.join(FORMATS)} (default: %(default)s)"
    )
    add_json_option(parser)
    add_space_options(parser)
    add_target_options(parser)


def run(args: argparse.Namespace) -> None:
    structures = [parse(text, args.format) for text in (args.first, args.second)]
    with open_target(args) as device:
        x, y = device.encode(structures, args.scheme)
        shared = device.overlap(x, y)
    score = float(similarity(device.space.n, shared, x.ones, y.ones))
    report(
        args,
        {"similarity": score, "overlap": int(shared), "ones": [int(x.ones), int(y.ones)]},
        [f"{score:.3f}"],
    )
