"""`python -m bench [SECTION...]`: measure, and rewrite bench/results/ and docs/performance.md."""

import argparse

from bench.harness import sections

parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
parser.add_argument(
    "sections", nargs="*", metavar="SECTION", help=f"of {', '.join(sections.names())} (default: all)"
)
parser.add_argument("--saved", action="store_true", help="rewrite the page from the saved results alone")
args = parser.parse_args()
for name in args.sections:
    if name not in sections.names():
        parser.error(f"there is no section {name}")
    if args.saved and not sections.saved(name).exists():
        parser.error(f"{name} has no saved results")
for name in args.sections or sections.names():
    if not args.saved or sections.saved(name).exists():
        print(sections.run(name, measure=not args.saved))
