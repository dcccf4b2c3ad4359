"""`thinwire index`: files of structures to an index."""

import argparse
from dataclasses import asdict

from thinwire.cli.options import add_space_options, add_target_options, open_target, space_of
from thinwire.cli.output import add_json_option, check_output, report, stats_lines
from thinwire.cli.reading import add_reading_options, read_files
from thinwire.golden.codes.space import Space
from thinwire.golden.encodings.schemes import DEFAULT_SCHEME
from thinwire.golden.errors import InputError
from thinwire.indexes import files
from thinwire.indexes.index import Index


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("-o", "--output", required=True, help="the file to write")
    parser.add_argument("--add", action="store_true", help="add to that file, in its space and scheme")
    add_json_option(parser)
    add_reading_options(parser)
    add_space_options(parser)
    add_target_options(parser)


def run(args: argparse.Namespace, *, vectors_only: bool = False) -> None:
    old = files.load(args.output) if args.add else None
    space, scheme = (old.vectors.space, old.scheme) if old else (space_of(args), args.scheme)
    defaults = {**asdict(Space()), "scheme": DEFAULT_SCHEME}
    for name, value in {**asdict(space), "scheme": scheme}.items():
        if getattr(args, name) not in (value, defaults[name]):
            raise InputError(f"{args.output} has {name}={value}, so --{name} cannot be {getattr(args, name)}")
    check_output(args.output, args.files)
    structures = read_files(args.files, args)
    if not structures:
        raise InputError(f"there are no structures in {', '.join(args.files)}")
    with open_target(args, space) as device:
        index = Index(device, old) if old else device.index([], scheme=scheme)
        if vectors_only:
            index.add(device.encode(structures, scheme), ids=[structure.id for structure in structures])
        else:
            index.add(structures)
        index.save(args.output)
    density = float(index.vectors.ones.mean()) / space.n
    report(
        args,
        {"index": args.output, "items": len(index), "density": density, "stats": asdict(device.stats)},
        [f"Wrote {len(index):,} items to {args.output}, {density:.1%} dense", *stats_lines(device.stats)],
    )
