"""`thinwire index`: files of structures to an index."""

import argparse
import os
from dataclasses import asdict

from thinwire.cli.encoding import encode_structures
from thinwire.cli.options import (
    add_space_options,
    add_target_options,
    check_space_options,
    open_target,
    scheme_of,
    space_of,
)
from thinwire.cli.output import add_json_option, check_output, report, stats_lines
from thinwire.cli.reading import add_reading_options, read_files
from thinwire.golden.errors import InputError
from thinwire.indexes import files
from thinwire.indexes.contents import Contents, Source


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("-o", "--output", required=True, help="the file to write")
    parser.add_argument("--add", action="store_true", help="add to that file, in its space and scheme")
    add_json_option(parser)
    add_reading_options(parser)
    add_space_options(parser)
    add_target_options(parser)


def run(args: argparse.Namespace, *, vectors_only: bool = False) -> None:
    check_output(args.output, args.files)
    # `-o *.kif`, with the index's name forgotten, makes an output of the first file.
    if os.path.isfile(args.output) and os.path.getsize(args.output) and not files.is_index(args.output):
        raise InputError(
            f"{args.output} is not an index, and would be lost: remove it, or name another output"
        )
    old = files.load(args.output) if args.add else None
    if old:
        check_space_options(args, args.output, old)
    space, scheme = (old.vectors.space, old.scheme) if old else (space_of(args), scheme_of(args))
    structures = read_files(args.files, args)
    with open_target(args, space) as device:
        kept, vectors = encode_structures(device, structures, scheme, skip_bad=args.skip_bad)
    encoded = map(structures.__getitem__, kept)
    sources = [Source(one.id, one.format) if vectors_only else Source.of(one) for one in encoded]
    contents = Contents.of(vectors, scheme, sources)
    del structures, encoded, sources  # Joining and saving need their memory.
    contents = old.followed_by(contents) if old else contents
    files.save(contents, args.output)
    items, density = len(contents.ids), float(contents.vectors.ones.mean()) / space.n
    report(
        args,
        {"index": args.output, "items": items, "density": density, "stats": asdict(device.stats)},
        [f"Wrote {items:,} items to {args.output}, {density:.1%} dense", *stats_lines(device.stats)],
    )
