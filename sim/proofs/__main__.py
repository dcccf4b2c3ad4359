"""`make formal`: runs the proofs, or those whose names match the arguments."""

import argparse
import sys
from fnmatch import fnmatchcase
from pathlib import Path

from thinwire.sim.proofs.catalogue import PROOFS
from thinwire.sim.proofs.prover import SECONDS, prove


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m thinwire.sim.proofs", description=__doc__)
    parser.add_argument("names", nargs="*", default=["*"], metavar="PATTERN")
    parser.add_argument("--seconds", type=int, default=SECONDS, help="the limit of each run of the solver")
    parser.add_argument("--folder", type=Path, default=Path("build/formal"), help="for logs and traces")
    args = parser.parse_args()
    chosen = [proof for proof in PROOFS if any(fnmatchcase(proof.name, name) for name in args.names)]
    if not chosen:
        parser.error(f"no such proof; there are {', '.join(proof.name for proof in PROOFS)}")
    failures = 0
    for proof in chosen:
        claims = {
            "prove": "for all time",
            "bmc": f"bounded to {proof.depth} clocks",
            "cover": "covers reached",
        }
        for mode, status, seconds, folder in prove(proof, args.folder / proof.name, seconds=args.seconds):
            where = "" if status == "PASS" else f"  see {folder}"
            print(f"{status:8}{proof.name:24}{claims[mode]:24}{seconds:4.0f} s{where}", flush=True)
            failures += status != "PASS"
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
