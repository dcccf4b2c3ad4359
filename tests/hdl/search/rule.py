"""The ranking rule, stated on Python integers, and inputs that strain it."""

LARGEST = 2**24 - 1


def ranking(query, items):
    """(position, rank) for all of `items`, each (vector, a, b), best first."""
    ranks = [(query & vector).bit_count() * a - query.bit_count() * b for vector, a, b in items]
    return sorted(enumerate(ranks), key=lambda hit: (-hit[1], hit[0]))


def random_vector(rng, n, density=None):
    density = rng.choice([0, 0.1, 0.5, 0.5, 1]) if density is None else density
    return sum((rng.random() < density) << place for place in range(n))


def random_items(rng, n, count):
    """Extreme weights reach both ends of the ranks' range, and repeats make ties."""
    items = []
    for _ in range(count):
        a, b = (rng.choice([0, 1, LARGEST, rng.getrandbits(24), rng.getrandbits(24)]) for _ in "ab")
        items.append(rng.choice(items) if items and rng.random() < 0.2 else (random_vector(rng, n), a, b))
    return items
