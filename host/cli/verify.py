"""`thinwire verify`: a target, or a core in Verilog, against the golden model."""

import argparse
import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from tqdm import tqdm

from thinwire.cli import core_options
from thinwire.cli.options import add_target_options
from thinwire.cli.output import add_json_option, check_output, one_line, report
from thinwire.golden.checks import whole
from thinwire.golden.errors import Error, InputError
from thinwire.hdl.cores.catalogue import CORES
from thinwire.hdl.export.axi import AxiStream
from thinwire.sim.design import Design
from thinwire.sim.simulation import Simulation
from thinwire.sim.streams.cores import SITUATIONS, CoreCheck
from thinwire.verify.session import verify
from thinwire.verify.situations import Situation
from thinwire.verify.targets import open_link

WAVEFORM = "thinwire-mismatch.vcd"
Facts = dict[str, Any]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("core", metavar="CORE", nargs="?", choices=CORES, help=f"in place of a target: {', '.join(CORES)}")
    add("--verilog", metavar="FILE", help="your own implementation of CORE (default: thinwire's)")
    add("--top", metavar="NAME", help="its module")
    add("--seed", type=int, default=0, help="draws the random cases (default: %(default)s)")
    add(
        "--case",
        action="append",
        default=[],
        help="run only this case; a target's may be a pattern, as 'shift/*'",
    )
    add("--quick", action="store_true", help="a sample of a target's cases, for a slow line or a netlist")
    add("--netlist", action="store_true", help="simulate sim:BOARD after synthesis, for an iCE40 board")
    add_target_options(parser, default="sim")
    core_options.add(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    whole("seed", args.seed, 0, 2**64 - 1)
    if args.waveform:
        check_output(args.waveform, filter(None, [args.verilog]))
    check = _check_core if args.core else _check_target
    facts = check(args, args.case, args.waveform)
    if mismatch := facts["mismatch"]:
        mismatch |= _replay(args, check, mismatch["case"])
    report(args, facts, _lines(facts))
    return 1 if mismatch else 0


@contextmanager
def _progress() -> Iterator[Callable[[str], object]]:
    with tqdm(desc="verifying", unit=" cases", delay=1, leave=False, disable=None) as bar:
        yield lambda name: bar.update()


def _check_target(args: argparse.Namespace, only: list[str], waveform: str | None) -> Facts:
    core_options.refuse(args)
    if args.verilog or args.top:
        raise InputError(
            "name the core that the Verilog implements, as in: verify thinner --verilog FILE --top NAME"
        )
    link = open_link(args.on, baud=args.baud, waveform=waveform, netlist=args.netlist)
    with closing(link), _progress() as starting:
        outcome = verify(link, seed=args.seed, quick=args.quick, only=only, starting=starting)
    return {
        "subject": f"the netlist of {args.on}" if args.netlist else args.on,
        **vars(outcome),
        "seed": args.seed,
        "situations": {situation.value: outcome.situations[situation] for situation in Situation},
        "mismatch": outcome.mismatch and outcome.mismatch._asdict(),
    }


def _check_core(args: argparse.Namespace, only: list[str], waveform: str | None) -> Facts:
    if args.on != "sim" or args.baud or args.netlist or args.quick:
        raise InputError(
            "a core is always simulated, in full: --on, --baud, --netlist and --quick are for targets"
        )
    if bool(args.verilog) != bool(args.top):
        raise InputError("--verilog FILE and --top NAME go together")
    if len(only) > 1 or not all(map(str.isdecimal, only)):
        raise InputError("for a core, --case is the number of one round")
    choice = core_options.chosen(args.core, args)
    if args.verilog:
        design = Design(Path(args.verilog).read_text(encoding="utf-8", errors="replace"), "verilog", args.top)
    else:
        design = Design.of(AxiStream(choice.build()))
    with Simulation(design, waveform=waveform) as simulation, _progress() as starting:
        outcome = CoreCheck(simulation, choice).run(
            seed=args.seed, only=int(only[0]) if only else None, starting=starting
        )
    mismatch = {"case": str(outcome.round), "what": "a round of packets", "difference": outcome.mismatch}
    return {
        "subject": f"{args.top} in {args.verilog}" if args.verilog else f"thinwire's {args.core}",
        "cases": outcome.cases,
        "cycles": outcome.cycles,
        "seed": args.seed,
        "situations": {name: outcome.situations[name] for name in SITUATIONS},
        "mismatch": mismatch if outcome.mismatch else None,
    }


def _replay(args: argparse.Namespace, check: Callable[..., Facts], case: str) -> Facts:
    """Run the case again on its own, into a waveform if it is simulated, and give the command for that."""
    simulated = args.on.partition(":")[0] == "sim"
    waveform, alone = args.waveform, None
    if case != "*":
        record = WAVEFORM if simulated and not waveform else None
        # The mismatch must be reported, whatever becomes of its replay.
        with suppress(Error, OSError):
            alone = (check(args, [case], record)["mismatch"] or {}).get("case") == case
            waveform = waveform or (record if alone else None)
    options = {name: getattr(args, name) for name in ("verilog", "top", "baud", "seed")}
    options |= core_options.chosen(args.core, args).parameters if args.core else {}
    words = ["thinwire", "verify", *([args.core] if args.core else ["--on", args.on])]
    for name, value in options.items():
        if value is not None:
            words += [f"--{name}", ",".join(map(str, value)) if isinstance(value, list) else str(value)]
    words += [f"--{flag}" for flag in ("quick", "netlist") if getattr(args, flag)]
    words += [word for name in ([case] if alone else args.case) for word in ("--case", name)]
    return {"fails_alone": alone, "replay": shlex.join(words), "waveform": waveform}


def _lines(facts: Mapping[str, Any]) -> Iterator[str]:
    situations, mismatch = facts["situations"], facts["mismatch"]
    subject = one_line(facts["subject"])
    if mismatch:
        yield f"MISMATCH on {subject}, after {facts['cases']:,} good cases"
        yield f"  case {mismatch['case']}: {mismatch['what']}"
        yield f"  {mismatch['difference']}"
        if mismatch["fails_alone"] is False:
            yield "  On its own the case passes: the fault needs the earlier cases, or comes and goes."
        yield f"  replay: {mismatch['replay']}"
        if mismatch["waveform"]:
            yield f"  waveform: {mismatch['waveform']} (for GTKWave or Surfer)"
        return
    yield f"Situations hit: {sum(map(bool, situations.values()))} of {len(situations)}"
    yield from (f"  {count or 'not hit':>7}  {name}" for name, count in situations.items())
    link = (
        f", {facts['link_bytes']:,} bytes over the link, {facts['retries']} retries"
        if "retries" in facts
        else ""
    )
    yield f"{facts['cases']:,} cases, {facts['cycles']:,} cycles{link}"
    yield f"PASS: {subject} agrees with the golden model (seed {facts['seed']})"
