"""`thinwire paper`: the paper's tables and figures, each checked against what the paper says."""

import argparse
import sys
from dataclasses import asdict, fields, replace
from pathlib import Path

from tqdm import tqdm

from thinwire.cli.options import add_target_options, open_target
from thinwire.cli.output import add_json_option, report
from thinwire.golden.errors import InputError, installing
from thinwire.paper.catalogue import EXPERIMENTS
from thinwire.paper.lab import QUICK, Lab, Setting
from thinwire.paper.report import can_plot, write_report, write_result


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="DIR", default="paper", help="the folder to write (default: %(default)s)")
    add("--quick", action="store_true", help=f"use n={QUICK.n}, m={QUICK.m} and {QUICK.runs} runs")
    add("--only", nargs="+", choices=EXPERIMENTS, metavar="NAME", help=f"some of {', '.join(EXPERIMENTS)}")
    add("--n", type=int, help=f"the bits of a vector (default: {Setting.n})")
    add("--m", type=int, help="the ones of a symbol (default: n / 100)")
    add("--runs", type=int, help=f"the runs to average over (default: {Setting.runs})")
    add("--seed", type=int, help=f"picks the symbols' ones and the random shifts (default: {Setting.seed})")
    add_json_option(parser)
    add_target_options(parser)


def run(args: argparse.Namespace) -> None:
    if args.m is None and args.n is not None:
        args.m = args.n // 100
    given = {
        field.name: value for field in fields(Setting) if (value := getattr(args, field.name)) is not None
    }
    setting, folder = replace(QUICK if args.quick else Setting(), **given), Path(args.output)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"cannot write into {folder}: it is not a folder")
    names = [name for name in EXPERIMENTS if name in (args.only or EXPERIMENTS)]
    with Lab(setting, lambda space: open_target(args, space)) as lab:
        lab.device()
        folder.mkdir(parents=True, exist_ok=True)
        results = {}
        # Each result is written as it comes, so that a long run that is cut short keeps what it has.
        for name in tqdm(names, desc="experiments", leave=False, disable=None):
            results[name] = EXPERIMENTS[name](lab)
            facts = {"target": args.on, **asdict(setting), "cycles": lab.cycles}
            write_result(folder, name, results[name])
            write_report(folder, facts, results)
    if not can_plot():
        print(f"thinwire: no plots were drawn; to add them, {installing('plots')}", file=sys.stderr)

    lines = []
    for name, result in results.items():
        failed = [check for check in result.checks if not check.passed]
        lines.append(
            f"{name:10} {len(result.checks) - len(failed):2} of {len(result.checks):2} pass  {result.title}"
        )
        lines += [f"  FAIL {c.claim}: paper {c.paper}, measured {c.measured} ({c.tolerance})" for c in failed]
    checks = {name: [asdict(check) for check in result.checks] for name, result in results.items()}
    report(
        args, {**facts, "output": str(folder), "checks": checks}, [*lines, f"wrote {folder / 'report.md'}"]
    )
