"""`thinwire decode`: vectors back to structures."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path

from thinwire.cli.options import add_target_options, open_target
from thinwire.cli.output import add_json_option, one_line, report
from thinwire.cli.reading import add_reading_options, read_files
from thinwire.golden.decoding.decoder import DEFAULT_WORK
from thinwire.golden.errors import InputError
from thinwire.indexes import files
from thinwire.readers.entries import lines
from thinwire.readers.files import read_text
from thinwire.readers.formats import BY_EXTENSION, parse


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("vectors", metavar="VECTORS", help="a file that encode or index wrote")
    add("--symbols", required=True, metavar="FILE", help="a symbol on each line, or a file of structures")
    add(
        "--work", type=int, default=DEFAULT_WORK, help="the parts to test for a vector (default: %(default)s)"
    )
    add_json_option(parser)
    add_reading_options(parser)
    add_target_options(parser)


def run(args: argparse.Namespace) -> None:
    contents = files.load(args.vectors)
    if contents.scheme != "digest":
        raise InputError(f"only digests can be decoded, and {args.vectors} holds {contents.scheme} vectors")
    symbols = _symbols(args)
    with open_target(args, contents.vectors.space) as device:
        found = device.decode(contents.vectors, symbols, work=args.work)
    facts = [
        {
            "id": name,
            "structure": one.structure and str(one.structure),
            "exact": one.exact,
            "whole": one.whole,
        }
        for name, one in zip(contents.ids, found, strict=True)
    ]
    shown = (
        f"{'exact' if one['exact'] else 'whole' if one['whole'] else 'parts'}  "
        f"{one_line(one['id'])}  {one['structure'] or ''}"
        for one in facts
    )
    report(args, facts, shown)
    print(f"thinwire: {sum(one.exact for one in found):,} of {len(found):,} are exact", file=sys.stderr)


def _symbols(args: argparse.Namespace) -> set[str]:
    path, symbols = Path(args.symbols), set[str]()
    if not (args.format or args.column) and BY_EXTENSION.get(path.suffix.lower(), "call") == "call":
        # A line may be a symbol or a structure. A spare symbol does no harm, so it counts as both.
        for _, line in lines(read_text(path)):
            symbols.add(line.strip())
            with suppress(InputError):
                symbols |= parse(line).symbols
        if not symbols:
            raise InputError(f"{path} holds no symbols")
        return symbols
    return symbols.union(*(structure.symbols for structure in read_files([path], args)))
