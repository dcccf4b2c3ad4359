"""Each board's bitstream, and the rate of the engine inside it."""

from contextlib import closing
from typing import Any

import numpy as np
from tqdm import tqdm

import thinwire as tw
from bench.harness import timing
from bench.harness.engine import VECTORS, thinning_cycles
from bench.harness.peers import rolled
from bench.harness.routing import built
from bench.harness.sections import table
from thinwire.boards import catalogue
from thinwire.golden.machine.pool import Pool
from thinwire.link import Link
from thinwire.sim.targets import open_sim

CASES = {
    "icebreaker": [(10_000, 34, 1), (10_000, 34, 2)],
    "ulx3s-85f": [(100_000, k, label) for k, label in [(4, 1), (34, 1), (63, 1), (63, 2), (128, 2)]],
}
"""Each n, K and label."""
BATCHES = 10


def measure() -> dict[str, Any]:
    boards, engines = [], []
    for name in tqdm(catalogue.names(), desc="boards", disable=None):
        board = catalogue.load(name)
        limits, report = board.config.limits(board.frequency), built(board)
        area = {
            key: report[key] for key in ("fmax", "luts", "flip_flops", "block_rams", "sprams", "available")
        }
        sizes = {"max_n": limits.max_n, "width": limits.width, "items": Pool(limits, 10_000).items}
        boards.append({"board": name, "clock": limits.clock, **sizes, **area})
        for n, k, label in CASES.get(name, []):
            with closing(Link(open_sim(name), nonce=0)) as link:
                cycles = thinning_cycles(link, limits, n, k, label)
                trimmed = thinning_cycles(link, limits, n, k, label, trim=True, batches=BATCHES)
            rates = {
                "gbit_s": n * limits.clock / cycles / 1e9,
                "trimmed_gbit_s": n * limits.clock / trimmed / 1e9,
                **_software(n, k, label),
            }
            engines.append({"board": name, "n": n, "k": k, "label": label, "cycles": cycles, **rates})
    return {"boards": boards, "engines": engines, "machine": timing.machine()}


def _software(n: int, k: int, label: int) -> dict[str, float]:
    model = tw.connect("golden", tw.Space(n, n // 50))
    batch = model.atoms([str(row) for row in range(64)])
    z, shifts = np.asarray(batch[0]), model.space.shifts(label, k)
    return {
        "roll_gbit_s": n / timing.seconds(lambda: rolled(z, shifts)) / 1e9,
        "golden_gbit_s": n * len(batch) / timing.seconds(lambda: model.thin(batch, label=label, k=k)) / 1e9,
    }


def report(results: dict[str, Any]) -> str:
    def share(row: dict[str, Any], name: str) -> str:
        return f"{row[name]:,} of {row['available'][name]:,}"

    boards = table(
        [
            "Board",
            "Clock, MHz",
            "Fmax, MHz",
            "LUT4",
            "Flip-flops",
            "Block RAM",
            "Width",
            "Largest n",
            "Items",
        ],
        (
            [
                *(f"`{row['board']}`", row["clock"] / 1e6, row["fmax"] / 1e6, share(row, "luts")),
                row["flip_flops"],
                share(row, "block_rams") + (f", and {row['sprams']} SPRAMs" if row["sprams"] else ""),
                *(row["width"], row["max_n"], row["items"]),
            ]
            for row in results["boards"]
        ),
    )
    engines = table(
        [
            "Board",
            "n",
            "K",
            "Label",
            "Clocks a vector",
            "Gbit/s",
            "Times `np.roll`",
            "Times golden model",
            "Trimmed",
        ],
        (
            [f"`{row['board']}`", *(row[key] for key in ("n", "k", "label", "cycles", "gbit_s"))]
            + [row["gbit_s"] / row[peer] for peer in ("roll_gbit_s", "golden_gbit_s")]
            + [row["trimmed_gbit_s"]]
            for row in results["engines"]
        ),
    )
    return f"""## Boards

The whole accelerator, as `thinwire build` routes it. Items are those that the chip holds at n=10,000.

{boards}

The engine inside those bitstreams, simulated at the clock that each is built for. It thins vectors of 2%
density from slot to slot, back to back. Fetching the instruction, choosing K and counting are included.
The peers use the same K, on one CPU core ({results["machine"]}).
"Trimmed" is Gbit/s over {BATCHES * VECTORS} vectors if those left too dense are thinned again, as by default.

{engines}

These rates are the chip's alone. End to end over a UART, the golden model on a PC is faster than any board.
"""
