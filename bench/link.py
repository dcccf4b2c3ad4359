"""The serial link: structures encoded a second in simulated time, and seeded fault cases.

`THINWIRE_FORMS` may name a TSV file with structures in its second column, such as SLOG's varfree_dev.tsv.
"""

import logging
import os
import random
from contextlib import closing
from typing import Any

from tqdm import tqdm

import thinwire as tw
from bench.harness.sections import table
from bench.link_faults import BOARD as FAULT_BOARD
from bench.link_faults import ERROR, FAULTS, RIGHT, WrongAnswer, run_case
from thinwire.driver.chip import Chip
from thinwire.link import Link
from thinwire.sim.faults import FaultyPipe
from thinwire.sim.targets import open_sim

BOARD = "ulx3s-85f"
LATENCY = 0.016
FORMS = {"nested": 500, "digest": 120}
"""Each call takes about a fifth of a simulated second."""
CASES, UART_CASES = 66, 10
# The sizes of the logical forms of SLOG's development set (Li et al. 2023), in nodes, and their shares.
_SIZES = {2: 12, 3: 33, 4: 25, 5: 11, 6: 10, 7: 6, 8: 2, 9: 1}


def generated_forms(count: int) -> list[tw.Structure]:
    """Verbs with named roles, filled by nouns or by further clauses."""
    rng = random.Random(0)

    def clause(nodes: int) -> str:
        roles = rng.sample(["agent", "theme", "recipient"], min(nodes - 1, rng.choice([2, 2, 3])))
        parts = [f"{role}=noun{rng.randrange(650)}" for role in roles]
        if rest := nodes - 1 - len(roles):
            parts.append(f"{rng.choice(['ccomp', 'xcomp', 'nmod'])}={clause(rest)}")
        return f"verb{rng.randrange(150)}" + (f"({', '.join(parts)})" if parts else "")

    return [tw.parse(clause(size)) for size in rng.choices(list(_SIZES), list(_SIZES.values()), k=count)]


def encoding_rate(board: str, forms: list[tw.Structure], scheme: str, latency: float) -> dict[str, float]:
    """One call, from its first byte out to its last vector back."""
    space = tw.Space()
    with closing(Link(FaultyPipe(open_sim(board), latency=latency), nonce=0)) as link:
        device = tw.Device(f"sim:{board}", space, Chip(link, space))
        cycles, start, sent, received = (
            device.stats.cycles,
            link.pipe.now(),
            link.bytes_sent,
            link.bytes_received,
        )
        vectors = device.encode(forms, scheme)
        seconds, sent, received = (
            link.pipe.now() - start,
            link.bytes_sent - sent,
            link.bytes_received - received,
        )
        if vectors != tw.connect("golden", space).encode(forms, scheme):
            raise WrongAnswer(scheme)
        return {
            "forms": len(forms),
            "rate": len(forms) / seconds,
            "line_limit": len(forms) * (link.pipe.baud or 0) / 10 / max(sent, received),
            "bytes_sent": sent / len(forms),
            "bytes_received": received / len(forms),
            "cycles": (device.stats.cycles - cycles) / len(forms),
            "clock": device.info["clock"],
        }


def rates(forms: list[tw.Structure]) -> dict[str, dict[str, float]]:
    found = {}
    for scheme, count in tqdm(FORMS.items(), desc="rates", disable=None):
        sample = random.Random(0).sample(forms, min(count, len(forms)))
        delayed = encoding_rate(BOARD, sample, scheme, LATENCY)["rate"]
        found[scheme] = {**encoding_rate(BOARD, sample, scheme, 0), "rate_with_latency": delayed}
    return found


def faults() -> dict[str, dict[str, Any]]:
    """A case that ends in any way that its fault does not allow stops the benchmark."""
    logging.getLogger("thinwire").setLevel(logging.ERROR)  # Many cases page an index.
    found = {}
    for name, fault in tqdm(FAULTS.items(), desc="faults", disable=None):
        outcomes = [run_case(name, seed) for seed in range(UART_CASES if fault.needs_uart else CASES)]
        counts = {result: sum(outcome.result == result for outcome in outcomes) for result in (RIGHT, ERROR)}
        found[name] = {**counts, "longest": max(outcome.seconds for outcome in outcomes)}
    return found


def measure() -> dict[str, Any]:
    path = os.environ.get("THINWIRE_FORMS")
    forms = list(tw.read(path, column=2)) if path else generated_forms(max(FORMS.values()))
    return {"file": path and os.path.basename(path), "rates": rates(forms), "faults": faults()}


def report(results: dict[str, Any]) -> str:
    rate_table = table(
        [
            "Scheme",
            "Forms",
            "Forms/s",
            "The line's limit",
            "With latency",
            "Cost",
            "Bytes out, back",
            "Clocks",
        ],
        (
            [
                *(f"`{scheme}`", row["forms"], row["rate"], row["line_limit"], row["rate_with_latency"]),
                f"{1 - row['rate_with_latency'] / row['rate']:.1%}",
                f"{row['bytes_sent']:.0f}, {row['bytes_received']:.0f}",
                row["cycles"],
            ]
            for scheme, row in results["rates"].items()
        ),
    )
    fault_table = table(
        ["Fault", "Right answer", "Clear error", "Longest case, simulated s"],
        ([name, row[RIGHT], row[ERROR], row["longest"]] for name, row in results["faults"].items()),
    )
    source = (
        f"a random sample of `{results['file']}`" if results["file"] else "generated in the shape of SLOG's"
    )
    megahertz = results["rates"]["nested"]["clock"] / 1e6
    cases = sum(row[RIGHT] + row[ERROR] for row in results["faults"].values())
    return f"""## Link

One `encode` call on `sim:{BOARD}` at 3 Mbaud and {megahertz:g} MHz, in simulated time, with the vectors
returned and checked. The host's own time to plan and compile is not counted.
The logical forms are {source}.
`THINWIRE_FORMS=FILE python -m bench link` times the second column of a TSV file, such as SLOG's
`varfree_dev.tsv` (Li et al. 2023). Without it the forms are generated.

{rate_table}

Bytes and clocks are per form. The line's limit is the rate at which the busier direction never rests.
The latency is {1000 * LATENCY:g} ms on every byte from the board. A call pays it once, so the cost is mostly
that of the sample being short.

{cases:,} seeded fault cases run the driver against `sim` or, for one in ten and for the baud rates, the pins
of `sim:{FAULT_BOARD}`. Each encodes, thins and searches, is held against the golden model, and then does so
again on a new connection. A wrong answer stops the benchmark. The other protocol version is a status altered
on its way, and the port's refusal of permission is a mock.

{fault_table}
"""
