"""The structures that the benchmarks encode: real sets from the folder `THINWIRE_DATA`, or generated ones."""

import os
import random
from pathlib import Path

import thinwire as tw

FILES = {"slog": "*.tsv", "sumo": "*.kif", "gum": "*.ptb", "countries": "*.json"}
"""The files of each set, in the subfolder of its name."""
# The sizes of the logical forms of SLOG's development set (Li et al. 2023), in nodes, and their shares.
_SIZES = {2: 12, 3: 33, 4: 25, 5: 11, 6: 10, 7: 6, 8: 2, 9: 1}


def generated(count: int, seed: int = 0) -> list[str]:
    """Verbs with named roles, filled by nouns or by further clauses."""
    rng = random.Random(seed)

    def clause(nodes: int) -> str:
        roles = rng.sample(["agent", "theme", "recipient"], min(nodes - 1, rng.choice([2, 2, 3])))
        parts = [f"{role}=noun{rng.randrange(650)}" for role in roles]
        if rest := nodes - 1 - len(roles):
            parts.append(f"{rng.choice(['ccomp', 'xcomp', 'nmod'])}={clause(rest)}")
        return f"verb{rng.randrange(150)}" + (f"({', '.join(parts)})" if parts else "")

    return [clause(size) for size in rng.choices(list(_SIZES), list(_SIZES.values()), k=count)]


def read(data: Path, name: str) -> list[tw.Structure]:
    paths = sorted((data / name).glob(FILES[name]))
    if not paths:
        raise SystemExit(f"there is no {data / name / FILES[name]}")
    return [tree for path in paths for tree in tw.read(path, column=2 if name == "slog" else None)]


def names() -> list[str]:
    """The sets at hand. The first is of small logical forms."""
    return ["slog", "sumo", "gum"] if os.environ.get("THINWIRE_DATA") else ["generated"]


def sample(count: int, name: str | None = None) -> list[tw.Structure]:
    """At most so many of a set, by default the first."""
    data = os.environ.get("THINWIRE_DATA")
    trees = read(Path(data), name or names()[0]) if data else [tw.parse(form) for form in generated(count)]
    return random.Random(0).sample(trees, min(count, len(trees)))
