"""`thinwire search`: the items of an index that are most like a query."""

import argparse
import sys
from pathlib import Path

from thinwire.cli.encoding import encode_structures
from thinwire.cli.options import add_target_options, open_target
from thinwire.cli.output import add_json_option, hit_facts, hit_lines, one_line, report
from thinwire.cli.reading import add_reading_options, read_files
from thinwire.golden.structures import Structure
from thinwire.golden.structures.printer import quote
from thinwire.indexes import files
from thinwire.indexes.index import DEFAULT_K, Index
from thinwire.readers.formats import BY_EXTENSION, parse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("index", metavar="INDEX")
    add, asked = parser.add_argument, parser.add_mutually_exclusive_group(required=True).add_argument
    query = asked("query", nargs="?", metavar="QUERY", help="in the index's format; or else use --queries")
    # It stays optional. But with "?", argparse would match it to nothing if an option came after INDEX.
    query.nargs = None
    asked("--queries", metavar="FILE", help="a file of queries")
    add("-k", type=int, default=DEFAULT_K, help="the hits to show (default: %(default)s)")
    add("--threshold", type=float, metavar="SCORE", help="leave out hits that score less")
    add("--explain", action="store_true", help="show the symbols and edges that a hit shares with the query")
    add_json_option(parser)
    add_reading_options(parser)
    add_target_options(parser)


def run(args: argparse.Namespace) -> None:
    contents = files.load(args.index)
    if args.queries is None:
        queries = [parse(args.query, args.format or contents.format)]
    else:
        # An extension that names no format, or only plain text, leaves the choice to the index.
        if BY_EXTENSION.get(Path(args.queries).suffix.lower(), "call") == "call" and not args.format:
            args.format = contents.format
        queries = read_files([args.queries], args)
    with open_target(args, contents.vectors.space) as device:
        index = Index(device, contents)
        kept, vectors = encode_structures(device, queries, index.scheme, skip_bad=args.skip_bad)
        found = index.search(vectors, args.k, threshold=args.threshold)
    queries = [queries[position] for position in kept]
    if unknown := index.unknown(symbol for query in queries for symbol in query.symbols):
        more = f" and {len(unknown) - 10:,} more" if len(unknown) > 10 else ""
        print(f"thinwire: nowhere in the index: {', '.join(map(quote, unknown[:10]))}{more}", file=sys.stderr)

    facts, lines = [], []
    for query, hits in zip(queries, found, strict=True):
        listed = [hit_facts(hit) for hit in hits]
        facts.append({"query": query.text, "id": query.id, "hits": listed})
        if args.queries:
            lines.append(f"{one_line(query.id)}  {one_line(query.text)}")
        for hit, fact, line in zip(hits, listed, hit_lines(hits), strict=True):
            lines.append(line)
            if args.explain:
                symbols, links = hit.shared(query)
                edges = [str(Structure([parent, child], [(0, role, 1)])) for parent, role, child in links]
                fact.update(symbols=symbols, edges=edges)
                lines += [
                    f"        symbols: {', '.join(map(quote, symbols))}",
                    f"        edges: {', '.join(edges)}",
                ]
    report(args, facts, lines)
