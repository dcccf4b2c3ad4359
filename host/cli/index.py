"""`thinwire index`: files of structures to an index."""

import argparse
from dataclasses import asdict

from thinwire.cli.options import add_space_options, add_target_options, open_target, space_of
from thinwire.cli.output import add_json_option, check_output, report, stats_lines
from thinwire.cli.reading import add_reading_options, read_files
from thinwire.golden.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("-o", "--output", required=True, metavar="INDEX", help="the index to write")
    add_json_option(parser)
    add_reading_options(parser)
    add_space_options(parser)
    add_target_options(parser)


def run(args: argparse.Namespace) -> None:
    space = space_of(args)
    check_output(args.output, args.files)
    structures = read_files(args.files, args)
    if not structures:
        raise InputError(f"there are no structures in {', '.join(args.files)}")
    with open_target(args, space) as device:
        index = device.index(structures, scheme=args.scheme)
        index.save(args.output)
    density = float(index.vectors.ones.mean()) / space.n
    report(
        args,
        {"index": args.output, "items": len(index), "density": density, "stats": asdict(device.stats)},
        [f"Wrote {len(index):,} items to {args.output}, {density:.1%} dense", *stats_lines(device.stats)],
    )
