"""One of a user's calls, in a process of its own. It prints the call's seconds and the peak of its memory.

    python -m bench.harness.calls JOB INTERFACE TARGET N COUNT FOLDER

The folder has `forms.txt`, and after the job `index` also `index.npz`.
"""

import json
import os
import re
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import numpy as np

import thinwire as tw
from bench.harness import forms
from thinwire.cli import main

QUERY = "verb7(agent=noun1, theme=noun2)"
QUERIES = 100
MOST_DECODED = {"golden": 1000, "sim": 10}
"""Each vector is decoded on its own, so more would only take longer."""


def space(n: int) -> tw.Space:
    return tw.Space(n=n, m=n // 100, seed=2027)


def python(job: str, dev: tw.Device, count: int) -> Callable[[], object]:
    """The call, with its arguments ready."""
    if job == "thin":
        atoms, rows = dev.atoms([str(name) for name in range(min(count + 1, 400))]), np.arange(count)
        words = atoms.rows[rows % len(atoms)]
        words |= atoms.rows[(rows + 1 + rows // len(atoms)) % len(atoms)]
        return partial(dev.thin, tw.Vectors(dev.space, words))
    if job in ("encode", "index"):
        return partial(getattr(dev, job), Path("forms.txt").read_text(encoding="utf-8").splitlines())
    if job == "load":
        return partial(dev.load, "index.npz")
    if job == "decode":
        symbols = Path("symbols.txt").read_text(encoding="utf-8").split()
        return partial(dev.decode, dev.load("few.npz").vectors, symbols)
    index = dev.load("index.npz")
    if job == "save":
        return partial(index.save, "index.npz")
    return partial(index.search, [QUERY] if job == "search" else forms.generated(QUERIES, seed=4))


def command(job: str, target: str, n: int) -> list[str]:
    options = [f"--{name}={getattr(space(n), name)}" for name in ("n", "m", "seed")]
    arguments = {
        "encode": ["forms.txt", "-o", "vectors.npz", *options],
        "index": ["forms.txt", "-o", "index.npz", *options],
        "search": ["index.npz", QUERY],
        "decode": ["few.npz", "--symbols", "symbols.txt"],
    }
    return [job, *arguments[job], "--on", target]


def peak_bytes() -> int:
    """Linux's own figure, which unlike `getrusage` leaves out the parent's."""
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


if __name__ == "__main__":
    job, interface, target, n, count, folder = sys.argv[1:]
    os.chdir(folder)
    clock = time.perf_counter if job in ("save", "load") else time.process_time
    start = 0.0  # A command's time includes Python's start and the imports.
    if interface == "Python":
        call = python(job, tw.connect(target, space(int(n))), int(count))
        start = clock()
        call()
    else:
        with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
            if main(command(job, target, int(n))):
                sys.exit(1)
    print(json.dumps({"seconds": clock() - start, "bytes": peak_bytes()}))
