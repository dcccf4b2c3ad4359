"""Every call that a user makes, in Python and on the command line, on small and large inputs."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tqdm import tqdm

import thinwire as tw
from bench.harness import calls, forms, timing
from bench.harness.sections import BENCH, table

CASES = [
    *(("golden", 10_000, count) for count in (1, 10_000, 100_000)),
    *(("golden", 100_000, count) for count in (1, 10_000, 100_000)),
    *(("sim", n, count) for n in (10_000, 100_000) for count in (1, 1000)),
]
"""Each target, n and number of items."""
JOBS = {
    "command": ["index", "encode", "search", "decode"],
    "Python": ["thin", "encode", "index", "search", "searches", "decode", "save", "load"],
}
ON_SIM = ["compare", "f(a, b)", "f(b, a)", "--on", "sim"]
STARTS = {
    "`thinwire --help`": ["--help"],
    "`thinwire compare`, two small structures": ["compare", "f(a, b)", "f(b, a)"],
    "the same with `--on sim`": ON_SIM,
}


def measure() -> dict[str, Any]:
    tw.connect("sim").close()  # Compiles the simulator, if it is not in the cache.
    rows = [row for case in tqdm(CASES, desc="interfaces", disable=None) for row in timed(*case)]
    starts = {name: min(_wall_seconds(arguments) for _ in range(7)) for name, arguments in STARTS.items()}
    with TemporaryDirectory() as empty:
        starts["the same, the first time: it compiles the simulator"] = _wall_seconds(
            ON_SIM, THINWIRE_CACHE=empty
        )
    return {"calls": rows, "starts": starts, "machine": timing.machine()}


def timed(target: str, n: int, count: int) -> list[dict[str, Any]]:
    texts, rows = forms.generated(count, seed=3), []
    few = [tw.parse(text) for text in texts[: calls.MOST_DECODED[target]]]
    with TemporaryDirectory() as folder:
        Path(folder, "forms.txt").write_text("\n".join(texts), encoding="utf-8")
        Path(folder, "symbols.txt").write_text(
            "\n".join({s for one in few for s in one.symbols}), encoding="utf-8"
        )
        tw.connect("golden", calls.space(n)).index(few).save(Path(folder, "few.npz"))
        for interface, jobs in JOBS.items():
            for job in jobs:
                case = {"job": job, "interface": interface, "target": target, "n": n, "count": count}
                command = [sys.executable, "-m", calls.__name__, *map(str, case.values()), folder]
                done = subprocess.run(command, cwd=BENCH.parent, capture_output=True, text=True)
                if done.returncode:
                    raise RuntimeError(f"{case} failed: {done.stderr}")
                rows.append(case | json.loads(done.stdout))
    return rows


def _wall_seconds(arguments: list[str], **variables: str) -> float:
    command, start = [Path(sys.executable).with_name("thinwire"), *arguments], time.perf_counter()
    subprocess.run(command, env=os.environ | variables, capture_output=True, check=True)
    return time.perf_counter() - start


def report(results: dict[str, Any]) -> str:
    keys = "job", "interface", "target", "n", "count"
    found = {tuple(row[key] for key in keys): row for row in results["calls"]}
    jobs = [(job, interface) for interface in ("Python", "command") for job in JOBS[interface]]

    def name(job: str, interface: str) -> str:
        if job == "searches":
            return f"`search`, {calls.QUERIES} queries"
        return f"`{job}`" if interface == "Python" else f"`thinwire {job}`"

    def seconds(target: str) -> str:
        cases = [case for case in CASES if case[0] == target]
        headings = [f"n={n:,}, {count:,} item{'s' * (count > 1)}" for _, n, count in cases]
        fewer = f", at most {calls.MOST_DECODED[target]:,} items"
        rows = (
            [
                name(*job) + fewer * (job[0] == "decode"),
                *(1000 * found[*job, *case]["seconds"] for case in cases),
            ]
            for job in jobs
        )
        return table([f"ms on `{target}`", *headings], rows)

    def times_packed(job: tuple[str, str], target: str, n: int, count: int) -> float:
        return float(found[*job, target, n, count]["bytes"] - found[*job, target, n, 1]["bytes"]) / (
            count * n / 8
        )

    large = [case for case in CASES if case[0] == "golden" and case[2] > 1]
    memory = table(
        ["Times the packed vectors", *(f"n={n:,}, {count:,} items" for _, n, count in large)],
        ([name(*job), *(times_packed(job, *case) for case in large)] for job in jobs if job[0] != "decode"),
    )
    return f"""## Every call

Each figure is one call in a new process ({results["machine"]}), with m = n / 100 and generated
structures of about four nodes. It is processor time, but for `save` and `load`, which wait for the disk. A
command's time includes its start and its files. `search` is among the items.

{seconds("golden")}

{seconds("sim")}

Memory is the process's peak on `golden`, less that with one item. It includes the call's input and result.

{memory}

{table(["Start-up", "Seconds by the clock"], results["starts"].items())}
"""
