"""Seeded random structures and damaged texts, for the tests of every parser."""

from thinwire.golden.structures import Structure

AWKWARD = [
    "a",
    "b",
    "",
    " ",
    "a b",
    "a  b",
    "#1",
    "#1#",
    "@",
    "@2",
    "#<ab>",
    '"',
    "\\",
    "x=y",
    "(",
    "é\n",
    "😀",
]


def random_structure(rng, nodes, extra=0, heads=(*AWKWARD, None), roles=(*AWKWARD, None, None, 1, 1, 2, 3)):
    """A random tree, with `extra` more edges that share nodes and close cycles."""
    edges = [(rng.randrange(child), rng.choice(roles), child) for child in range(1, nodes)]
    edges += [(rng.randrange(nodes), rng.choice(roles), rng.randrange(nodes)) for _ in range(extra)]
    return Structure([rng.choice(heads) for _ in range(nodes)], edges)


def damaged(rng, text):
    """The text with a few characters dropped, added or changed."""
    marks = [*'()[]{},="\\#@;:/~|\t\n ', "", "", "", "#1=", "#1#", "@=", "\\ud800", "\x0c", "\u2028", "-of"]
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(marks) + text[at + rng.choice([0, 1, 1, 5]) :]
    return text
