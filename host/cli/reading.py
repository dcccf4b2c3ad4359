"""The options that every command which reads files of structures shares."""

import argparse
import os
import sys
import warnings
from collections.abc import Iterable

from thinwire.golden.structures import Structure
from thinwire.readers import FORMATS, ReadWarning, read_all


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading files").add_argument
    add("--format", help=f"one of {', '.join(FORMATS)} (default: by the file's extension)")
    add(
        "--column",
        help="a table's column of expressions, by name or number from 1 (default: rows as records)",
    )
    add("--id", metavar="COLUMN", help="the column or JSON key that holds IDs; it is not encoded")
    add("--no-header", action="store_true", help="a table's first row is data")
    add(
        "--ignore",
        metavar="COLUMNS",
        action="extend",
        type=lambda names: [name.strip() for name in names.split(",")],
        default=[],
        help="columns or JSON keys to leave out, separated by commas",
    )
    add(
        "--separator",
        type=lambda mark: "\t" if mark in ("tab", r"\t") else mark,
        help="the character between a table's cells, or 'tab' (default: found from the rows)",
    )
    add("--skip-bad", action="store_true", help="leave out bad entries, and say how many")


def read_files(paths: Iterable[str | os.PathLike[str]], args: argparse.Namespace) -> list[Structure]:
    """Read the files as the options say, and print notices, such as the skipped count, on stderr."""
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always", ReadWarning)
        structures = read_all(
            paths,
            format=args.format,
            column=args.column,
            id=args.id,
            skip_bad=args.skip_bad,
            header=not args.no_header,
            ignore=args.ignore,
            separator=args.separator,
        )
    for notice in notices:
        print(f"thinwire: {notice.message}", file=sys.stderr)
    return structures
