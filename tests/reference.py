"""The rules, stated plainly and apart from the code under test. A vector is a set of places."""

from hashlib import blake2b

import numpy as np

from thinwire.golden.thinning.choice import choose_k


def places(vector):
    return set(np.flatnonzero(np.asarray(vector)).tolist())


def bits(ones, n):
    vector = np.zeros(n, bool)
    vector[list(ones)] = True
    return vector


def figure_4(z, shifts, mode, context=None):
    """Figure 4A and its subtractive twin, bit by bit, on lists."""
    n, z = len(z), [bool(bit) for bit in z]
    context = z if context is None else [bool(bit) for bit in context]
    w = [False] * n
    for r in shifts:
        for i in range(n):
            w[i] = w[i] or context[(i + r) % n]
    return [z[i] and w[i] == (mode == "additive") for i in range(n)]


def shifted(ones, r, n):
    return {(place - r) % n for place in ones}


def one_pass(z, context, shifts, mode, n):
    w = set().union(*(shifted(context, r, n) for r in shifts))
    return z & w if mode == "additive" else z - w


def atom(space, name, ones=None, kind=b"symbol"):
    name = name.encode() if isinstance(name, str) else name
    digest = blake2b(name, digest_size=8, salt=space.seed.to_bytes(8, "little"), person=kind).digest()
    state, drawn = int.from_bytes(digest, "little") | 1, set()
    while len(drawn) < (space.m if ones is None else ones):
        state ^= (state << 13) % 2**64
        state ^= state >> 7
        state ^= (state << 17) % 2**64
        if (place := state % 2 ** (space.n - 1).bit_length()) < space.n:
            drawn.add(place)
    return drawn


def thin(space, z, label):
    """Default thinning: subtract, count, and go on with the next label while there are too many ones."""
    while len(z) > space.m + space.m // 16:
        k = min(choose_k(space.n, len(z), len(z), space.m, False), space.schedule.longest(label))
        z = one_pass(z, z, space.shifts(label, max(k, 1)), "subtractive", space.n)
        label += 1
    return z


def role_atom(space, role):
    return atom(space, role) if isinstance(role, str) else atom(space, str(role or 0), kind=b"position")


def head_atom(space, head, ones=None):
    if head is None:
        return atom(space, "", ones, kind=b"no head")
    return atom(space, head, ones) if isinstance(head, str) else places(head)


def nested(space, structure, node=0):
    """The vector of a node, and the label of its bracket."""
    head = structure.heads[node]
    arguments = [(role, *nested(space, structure, child)) for p, role, child in structure.edges if p == node]
    if not arguments:
        return head_atom(space, head), 0

    def is_bound(role):
        return isinstance(role, str) or (role or 0) >= space.schedule.margin

    inner = 1 + max(label for _, _, label in arguments)
    label = inner + any(is_bound(role) for role, _, _ in arguments)
    z = set() if head is None else head_atom(space, head)
    for role, vector, _ in arguments:
        if is_bound(role):
            z |= thin(space, role_atom(space, role) | vector, inner)
        else:
            z |= (
                vector
                if role is None
                else shifted(vector, space.schedule.positions(label)[role - 1], space.n)
            )
    return thin(space, z, label), label


def digest(space, structure):
    n, m, heads = space.n, space.m, structure.heads
    symbols = set(heads) - {None}
    edges = {(heads[parent], role, heads[child]) for parent, role, child in structure.edges}
    kept = min(m, 14 * n * 2 // (10 * max(1, 2 * len(symbols) + len(edges))))
    expected = n - (n - m) ** 3 // n**2
    shifts = space.shifts(1, choose_k(n, expected, expected, max(1, kept // 2), False))

    vector = atom(space, structure.fingerprint, min(32, n // 16 + 1), kind=b"seal")
    for symbol in symbols:
        vector |= head_atom(space, symbol, kept)
    for parent, role, child in edges:
        parts = head_atom(space, parent), role_atom(space, role), head_atom(space, child)
        z = set().union(
            *(shifted(*pair, n) for pair in zip(parts, space.schedule.positions(1), strict=False))
        )
        vector |= one_pass(z, z, shifts, "subtractive", n)
    return vector


def random_tree(rng, depth, symbols="abcdefgh"):
    """Call syntax with ordered, unordered and role-filler brackets."""
    head = rng.choice(symbols)
    if not depth or rng.random() < 0.2:
        return head
    parts = [random_tree(rng, depth - 1, symbols) for _ in range(rng.randint(1, 3))]
    form = rng.choice(["{}({})", "{}{{{}}}", "{0:.0}[{1}]", "roles"])
    if form == "roles":
        return f"{head}({', '.join(f'{role}={part}' for role, part in zip('rst', parts, strict=False))})"
    return form.format(head, ", ".join(parts))
