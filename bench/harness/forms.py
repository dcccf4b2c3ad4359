"""The structures that the benchmark encodes.

`THINWIRE_FORMS` may name a TSV file with structures in its second column, such as SLOG's varfree_dev.tsv.
"""

import os
import random

import thinwire as tw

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


def sample(count: int) -> list[tw.Structure]:
    """So many from the file, or else generated ones."""
    path = os.environ.get("THINWIRE_FORMS")
    forms = tw.read(path, column=2) if path else [tw.parse(form) for form in generated(count)]
    return random.Random(0).sample(forms, min(count, len(forms)))


def source() -> str:
    """Where `sample` takes them from."""
    path = os.environ.get("THINWIRE_FORMS")
    return f"a random sample of `{os.path.basename(path)}`" if path else "generated"
