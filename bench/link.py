"""The serial link: structures encoded a second in simulated time, and seeded fault cases."""

import logging
from contextlib import closing
from typing import Any

from tqdm import tqdm

import thinwire as tw
from bench.harness import forms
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


def encoding_rate(board: str, sample: list[tw.Structure], scheme: str, latency: float) -> dict[str, float]:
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
        vectors = device.encode(sample, scheme)
        seconds, sent, received = (
            link.pipe.now() - start,
            link.bytes_sent - sent,
            link.bytes_received - received,
        )
        if vectors != tw.connect("golden", space).encode(sample, scheme):
            raise WrongAnswer(scheme)
        return {
            "forms": len(sample),
            "rate": len(sample) / seconds,
            "line_limit": len(sample) * (link.pipe.baud or 0) / 10 / max(sent, received),
            "bytes_sent": sent / len(sample),
            "bytes_received": received / len(sample),
            "cycles": (device.stats.cycles - cycles) / len(sample),
            "clock": device.info["clock"],
        }


def rates() -> dict[str, dict[str, float]]:
    found = {}
    for scheme, count in tqdm(FORMS.items(), desc="rates", disable=None):
        sample = forms.sample(count)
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
    return {"forms": forms.names()[0], "rates": rates(), "faults": faults()}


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
    megahertz = results["rates"]["nested"]["clock"] / 1e6
    cases = sum(row[RIGHT] + row[ERROR] for row in results["faults"].values())
    return f"""## Link

One `encode` call on `sim:{BOARD}` at 3 Mbaud and {megahertz:g} MHz, in simulated time, with the vectors
returned and checked. The host's own time to plan and compile is not counted.
The logical forms are a random sample of the set `{results["forms"]}`.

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
