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


def addresses(tree):
    """A hash of each node's path, for heads that are symbols. Twins go by the spelling of their subtrees."""

    def hashed(data):
        return blake2b(data, digest_size=16).digest()

    def head(node):
        name = tree.heads[node]
        return "_" if name is None else f"{len(name)}:{name}"

    def edge(role):
        return f"={len(role)}:{role}" if isinstance(role, str) else f"@{role or 0};"

    def below(node):
        return [(role, child) for parent, role, child in tree.edges if parent == node]

    def subtree(node):
        if not below(node):
            return head(node)
        text = head(node) + "".join(sorted(edge(role) + subtree(child) for role, child in below(node)))
        return "#" + hashed(text.encode()).hex()

    def walk(node, above, step):
        yield (here := hashed(above + step.encode()))
        steps = []
        for role, child in sorted(below(node), key=lambda pair: subtree(pair[1])):
            steps.append(edge(role) + head(child))
            yield from walk(child, here, f"{steps[-1]}{steps.count(steps[-1]) - 1}")

    return list(walk(0, b"", f"{edge(None)}{head(0)}0"))


def digest(space, structure):
    """For heads that are symbols or vectors of m ones."""
    n, m, heads, edges = space.n, space.m, structure.heads, structure.edges

    def arguments(node):
        return sum(parent == node and role is not None for parent, role, _ in edges)

    def aside(node):
        return node and arguments(node) and all(role is None for _, role, child in edges if child == node)

    rooted = len(edges) < len(heads) and arguments(0) and not any(map(aside, range(len(heads))))
    symbols, links = {}, {}
    for node, head in enumerate(heads):
        if head is not None:
            weight = 20 if aside(node) else 36 if rooted and node == 0 else 30
            symbols[head] = max(symbols.get(head, 0), weight)
    for parent, role, child in edges:
        link = heads[parent], role, heads[child]
        slight = role is None or aside(parent) or (arguments(parent) == 1 and not (rooted and parent == 0))
        weight = 24 if link[0] is None and isinstance(role, str) else 6 if slight else 12
        links[link] = max(links.get(link, 0), weight)
    marks = addresses(structure) if len(edges) < len(heads) > len(set(heads)) else []
    seal, mark = min(max(32, m // 2), n // 16 + 1), min(8, m // 3)
    full = max(
        full
        for full in range(1, m + 1)
        if sum(max(1, full * weight // 30) for weight in [*symbols.values(), *links.values()])
        + len(marks) * (mark * full // m)
        + seal
        <= 1.25 * n
    )

    vector = atom(space, structure.fingerprint, seal, kind=b"seal")
    vector = vector.union(*(atom(space, address, mark * full // m, kind=b"mark") for address in marks))
    vector = vector.union(
        *(head_atom(space, head, max(1, full * weight // 30)) for head, weight in symbols.items())
    )
    of_role, of_parent, of_chunk = space.schedule.positions(1)[:3]
    two = 2 * m - m * m // n
    for (parent, role, child), weight in links.items():
        z = head_atom(space, child) | shifted(role_atom(space, role), of_role, n)
        context = z | shifted(head_atom(space, parent, m // 2), of_parent, n)
        k = choose_k(n, two, two + m // 2 - two * (m // 2) // n, max(1, full * weight // 30), False)
        vector |= shifted(one_pass(z, context, space.shifts(1, k), "subtractive", n), of_chunk, n)
    return vector


def similarity(x, y):
    r = np.corrcoef(x, y)[0, 1]
    return 5 * r / (4 + abs(r))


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
