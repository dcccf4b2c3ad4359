"""Results as files: a page to read, and the same figures as CSV and JSON."""

import csv
import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, astuple
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from thinwire.paper.results import Cell, Result, Table


def can_plot() -> bool:
    return find_spec("matplotlib") is not None


def write_result(folder: Path, name: str, result: Result) -> None:
    """Write a CSV file for each table and, if it can be drawn, the plot."""
    for number, table in enumerate(result.tables, 1):
        stem = name if len(result.tables) == 1 else f"{name}-{number}"
        with open(folder / f"{stem}.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([table.columns, *table.rows])
    if result.panels and can_plot():
        from thinwire.paper.plots import draw

        draw(result.panels, folder / f"{name}.png")


def write_report(folder: Path, facts: Mapping[str, Any], results: Mapping[str, Result]) -> None:
    """Write `report.md` and `results.json`."""
    lines = ["# Context-Dependent Thinning, reproduced", ""]
    lines += _markdown(Table("The run", list(facts), [list(facts.values())]))
    for name, result in results.items():
        lines += [f"## {result.title}", "", result.method, ""]
        if result.panels and can_plot():
            lines += [f"![{result.title}]({name}.png)", ""]
        for table in result.tables:
            lines += _markdown(table)
        rows = [[*astuple(check)[:-1], "pass" if check.passed else "**FAIL**"] for check in result.checks]
        lines += _markdown(Table("Checks", ["claim", "paper", "measured", "tolerance", "result"], rows))
    (folder / "report.md").write_text("\n".join(lines), encoding="utf-8")
    everything = {**facts, "results": {name: asdict(result) for name, result in results.items()}}
    (folder / "results.json").write_text(json.dumps(everything), encoding="utf-8")


def _markdown(table: Table) -> Iterator[str]:
    yield from (f"**{table.title}**", "")
    for row in (table.columns, ["---"] * len(table.columns), *table.rows):
        yield f"| {' | '.join(map(_text, row))} |"
    yield ""


def _text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.4g}" if abs(cell) >= 1 else f"{cell:.3g}"
    return "".join(f"\\{char}" if char in "\\|<" else char for char in " ".join(str(cell).split()))
