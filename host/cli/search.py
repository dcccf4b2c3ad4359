"""`thinwire search`: the items of an index that are most like a query."""

import argparse

from thinwire.cli.options import add_target_options, open_target
from thinwire.cli.output import add_json_option, hit_facts, hit_lines, report
from thinwire.indexes import files
from thinwire.indexes.index import DEFAULT_K, Index


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("index", metavar="INDEX")
    parser.add_argument(
        "query", metavar="QUERY", help="a structure, in the format that the index was read in"
    )
    parser.add_argument("-k", type=int, default=DEFAULT_K, help="the hits to show (default: %(default)s)")
    add_json_option(parser)
    add_target_options(parser)


def run(args: argparse.Namespace) -> None:
    contents = files.load(args.index)
    with open_target(args, contents.vectors.space) as device:
        (hits,) = Index(device, contents).search([args.query], args.k)
    report(args, [{"query": args.query, "hits": [hit_facts(hit) for hit in hits]}], hit_lines(hits))
