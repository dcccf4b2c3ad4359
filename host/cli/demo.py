"""`thinwire demo`: the main job on a small example, held against the golden model."""

import argparse
import sys
from dataclasses import asdict

from thinwire.cli.options import add_space_options, add_target_options, open_target, scheme_of, space_of
from thinwire.cli.output import add_json_option, hit_facts, hit_lines, report, stats_lines
from thinwire.driver.targets import connect
from thinwire.golden.errors import TargetError

FACTS = [
    "chases(agent=dog, theme=cat)",
    "chases(agent=cat, theme=dog)",
    "chases(agent=cat, theme=mouse)",
    "feeds(agent=Ada, theme=cat, with=fish)",
    "sees(agent=Ada, theme=chases(agent=dog, theme=cat))",
    "sees(agent=Noor, theme=feeds(agent=Ada, theme=dog))",
    "causes(bites(dog, Noor), flees(Noor, dog))",
    "causes(flees(Noor, dog), bites(dog, Noor))",
    "causes(bites(cat, mouse), flees(mouse, cat))",
    "owns(Noor, {cat, dog, parrot})",
]
QUERIES = ["chases(agent=cat, theme=dog)", "causes(bites(dog, Ada), flees(Ada, dog))"]


def configure(parser: argparse.ArgumentParser) -> None:
    add_json_option(parser)
    add_space_options(parser)
    add_target_options(parser, default="sim")


def run(args: argparse.Namespace) -> None:
    if args.on.startswith("sim") and sys.stderr.isatty():
        print("The first run compiles the simulator, which takes up to a minute.", file=sys.stderr)
    with open_target(args) as device, connect("golden", space_of(args)) as model:
        index, expected = (target.index(FACTS, scheme=scheme_of(args)) for target in (device, model))
        hits = index.search(QUERIES, k=3)
        agrees = index.vectors == expected.vectors and hits == expected.search(QUERIES, k=3)

    lines = [f"Encoded {len(FACTS)} structures as vectors of {device.space.n:,} bits on {args.on}."]
    searches = []
    for query, found in zip(QUERIES, hits, strict=True):
        lines += ["", f"Most like {query}:", *hit_lines(found)]
        searches.append({"query": query, "hits": [hit_facts(hit) for hit in found]})
    lines += ["", *stats_lines(device.stats)]
    if agrees and args.on != "golden":
        lines.append("Every bit, hit and score agrees with the golden model.")
    report(args, {"searches": searches, "stats": asdict(device.stats), "agrees": agrees}, lines)
    if not agrees:
        raise TargetError(f"{args.on} disagrees with the golden model")
