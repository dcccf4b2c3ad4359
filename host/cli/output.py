"""What the commands print."""

import argparse
import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from thinwire.driver.backend import Stats
from thinwire.golden.errors import InputError
from thinwire.indexes.index import Hit


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="report as JSON")


def report(args: argparse.Namespace, facts: object, lines: Iterable[str]) -> None:
    """Print `facts` for a program, or `lines` for a person."""
    print(json.dumps(facts) if args.json else "\n".join(lines))


def one_line(text: object) -> str:
    """A user's text on one line, with nothing in it that a terminal would obey."""
    words = " ".join(str(text).split())
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in words)


def hit_facts(hit: Hit) -> dict[str, Any]:
    return {"position": hit.position, "id": hit.id, "score": hit.score, "text": hit.text}


def hit_lines(hits: Sequence[Hit]) -> list[str]:
    names = [one_line(hit.id) for hit in hits]
    width = max(map(len, names), default=0)
    return [
        f"{hit.score:6.3f}  {name:{width}}  {one_line(hit.text or '')}".rstrip()
        for hit, name in zip(hits, names, strict=True)
    ]


def stats_lines(stats: Stats) -> list[str]:
    """Nothing for the golden model, which counts nothing."""
    return (
        [f"{stats.cycles:,} compute cycles, {stats.link_bytes:,} bytes over the link"] if stats.clock else []
    )


def check_output(output: str, inputs: Iterable[str]) -> None:
    """Refuse, before any work is done, an output that cannot be written or would destroy an input."""
    path = Path(output)
    if path.is_dir():
        raise InputError(f"cannot write {output}: it is a folder")
    if not path.resolve().parent.is_dir():
        raise InputError(f"cannot write {output}: there is no folder {path.parent}")
    if path.exists() and any(os.path.exists(name) and path.samefile(name) for name in inputs):
        raise InputError(f"{output} is one of the input files, and would be lost")
