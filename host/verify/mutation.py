"""`make mutate`: injects faults into the gateware, and counts those that `thinwire verify` catches."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from thinwire.golden.errors import TargetError, ThinningError, ToolError
from thinwire.hdl.accelerator import Accelerator, Config
from thinwire.hdl.cores.catalogue import Choice, choose
from thinwire.hdl.export.axi import AxiStream
from thinwire.link import Link
from thinwire.sim.design import NOMINAL_CLOCK, Design
from thinwire.sim.mutation.equivalence import is_equivalent
from thinwire.sim.mutation.mutants import SELECT, Mutants, mutate
from thinwire.sim.pipes import StreamPipe
from thinwire.sim.simulation import Simulation
from thinwire.sim.streams.cores import CoreCheck
from thinwire.verify.session import verify
from thinwire.verify.tap import Tap

TARGET = 0.95
HANG_CLOCKS = 1 << 18
# The iCEBreaker's kind of accelerator, made small.
CONFIG = Config(
    name="mutant",
    max_n=509,
    width=32,
    words=1024,
    lane=8,
    levels=3,
    mirrored=False,
    items=40,
    hits=2,
    serial=True,
    buffer=1024,
)


class Subject(NamedTuple):
    build: Callable[[], Any]
    check: Callable[[Design, int], str | None]
    """Runs `verify` on the design with this fault, and says where it failed."""
    faults: int
    options: dict[str, Any]


def check_accelerator(design: Design, fault: int) -> str | None:
    with closing(StreamPipe(design)) as pipe:
        pipe.simulation[SELECT] = fault
        try:
            # A fault can hang the very first exchange.
            link = Link(Tap(pipe, hang=HANG_CLOCKS / NOMINAL_CLOCK), nonce=0)
            link.pipe = pipe
            mismatch = verify(link, hang_clocks=HANG_CLOCKS).mismatch
        except (TargetError, ThinningError):
            return "outside the cases"
    return mismatch.case if mismatch else None


def check_core(choice: Choice, design: Design, fault: int) -> str | None:
    with Simulation(design) as simulation:
        simulation[SELECT] = fault
        outcome = CoreCheck(simulation, choice).run()
    return f"round {outcome.round}" if outcome.mismatch else None


def core(choice: Choice, faults: int) -> Subject:
    return Subject(lambda: AxiStream(choice.build()), partial(check_core, choice), faults, {})


SUBJECTS = {
    "accelerator": Subject(
        partial(Accelerator, CONFIG, clock=NOMINAL_CLOCK),
        check_accelerator,
        160,
        {"spared": "link.", "resets": False},
    ),
    "thinner": core(choose("thinner", n=100, width=16, shifts=[3, 5, 7, 17, 70]), 40),
    "popcount": core(choose("popcount", n=61, width=16), 20),
}


def judge(name: str, mutants: Mutants, number: int) -> dict[str, Any]:
    """The fate of one fault: caught, equivalent or missed."""
    fault, where = mutants.faults[number - 1], SUBJECTS[name].check(mutants.design, number)
    fate = "caught" if where else "equivalent" if is_equivalent(mutants.folder, fault) else "missed"
    return {"number": number, "fate": fate, "where": where, "fault": fault}


def campaign(name: str, folder: Path, seed: int, jobs: int) -> Iterator[dict[str, Any]]:
    subject = SUBJECTS[name]
    mutants = mutate(subject.build(), folder, count=subject.faults, seed=seed, **subject.options)
    if where := subject.check(mutants.design, 0):
        raise ToolError(f"verify fails without any fault ({where}), so it would seem to catch them all")
    with ProcessPoolExecutor(jobs) as pool:
        yield from pool.map(partial(judge, name, mutants), range(1, subject.faults + 1))


def summary(name: str, fates: Counter[str]) -> str:
    counted = fates["caught"] + fates["missed"]
    return (
        f"{name}: {fates.total()} faults, {fates['equivalent']} proved equivalent; "
        f"caught {fates['caught']} of the other {counted} ({fates['caught'] / max(counted, 1):.1%})"
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m thinwire.verify.mutation", description=__doc__)
    parser.add_argument(
        "--only", choices=SUBJECTS, action="append", help="the designs to mutate (default: all)"
    )
    parser.add_argument("--seed", type=int, default=0, help="draws the faults (default: %(default)s)")
    parser.add_argument("--folder", type=Path, default=Path("build/mutate"), help="for each fault's fate")
    parser.add_argument("--jobs", type=int, help="the processes to use (default: one for each core)")
    args = parser.parse_args()
    total: Counter[str] = Counter()
    for name in args.only or SUBJECTS:
        subject, folder, results = SUBJECTS[name], args.folder / name, []
        for result in tqdm(
            campaign(name, folder, args.seed, args.jobs), name, subject.faults, leave=False, disable=None
        ):
            results.append(result)
            (folder / "fates.json").write_text(json.dumps(results, indent=1), encoding="utf-8")
            if result["fate"] == "missed":
                tqdm.write(f"missed: {result['fault']}")
        fates = Counter(result["fate"] for result in results)
        total += fates
        print(summary(name, fates), flush=True)
    print(summary("in all", total))
    return 0 if total["caught"] >= TARGET * (total["caught"] + total["missed"]) else 1


if __name__ == "__main__":
    sys.exit(main())
