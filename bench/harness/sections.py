"""Sections of the benchmark, their results, and their places in docs/performance.md.

A section is a module bench/NAME.py that defines two functions:

    def measure() -> dict[str, Any]     takes the figures, which are kept as bench/results/NAME.json
    def report(results) -> str          words them in Markdown, and may draw pictures into `DOCS`

The Markdown replaces whatever stands between `<!-- bench: NAME -->` and `<!-- /bench: NAME -->` on the page.
A new section gets its markers at the page's end.
"""

import json
import re
from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path

BENCH = Path(__file__).parents[1]
DOCS = BENCH.parent / "docs"
PAGE = DOCS / "performance.md"


def names() -> list[str]:
    sources = {path.stem: path.read_text(encoding="utf-8") for path in sorted(BENCH.glob("*.py"))}
    return [name for name, source in sources.items() if re.search(r"^def measure\(\)", source, re.MULTILINE)]


def saved(name: str) -> Path:
    return BENCH / "results" / f"{name}.json"


def run(name: str, *, measure: bool = True) -> str:
    """Measure a section, or else take its saved results, and update the page. Returns its Markdown."""
    section = import_module(f"bench.{name}")
    if measure:
        saved(name).write_text(json.dumps(section.measure(), indent=1) + "\n", encoding="utf-8")
    text = str(section.report(json.loads(saved(name).read_bytes())))
    PAGE.write_text(replaced(PAGE.read_text(encoding="utf-8"), name, text), encoding="utf-8")
    return text


def replaced(page: str, name: str, text: str) -> str:
    opening, closing = f"<!-- bench: {name} -->", f"<!-- /bench: {name} -->"
    if opening not in page:
        page += f"\n{opening}\n{closing}\n"
    return f"{page[: page.index(opening)]}{opening}\n{text.strip()}\n{page[page.index(closing) :]}"


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table. Whole numbers get separators, and other numbers three significant digits."""
    lines = [headings, ["---"] * len(headings), *([_cell(value) for value in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:,.0f}" if isinstance(value, int) or abs(value) >= 100 else f"{value:.3g}"
    return str(value)
