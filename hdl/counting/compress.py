"""Pipelined trees of 3:2 compressors, written as operations on whole vectors.

A *heap* is a sum not yet carried out: `heap[w]` holds the bits of weight 2**w. Several sums of one shape
can share a heap, side by side in `lanes`: every term of `heap[w]` is then a slice with a bit for each lane.
"""

from amaranth import Cat, Const, Module, Signal, Value


def compress(m: Module, terms: Value, *, lanes: int = 1, height: int, depth: int) -> list[Value]:
    """Add up one-bit `terms` until no weight has more than `height` (1 or 2) of them.

    There is a register after every `depth` levels, so the heap comes `count_levels(...) // depth` clocks
    late. The levels left over follow the last register.
    """
    heap = _heap(terms, lanes)
    for level in range(1, count_levels(len(terms) // lanes, height=height) + 1):
        domain = m.d.comb if level % depth else m.d.sync
        parts = _level(heap, lanes, height)
        heap = [Signal(len(part), name=f"level{level}_{w}", reset_less=True) for w, part in enumerate(parts)]
        domain += [signal.eq(part) for signal, part in zip(heap, parts, strict=True) if len(part)]
    return heap


def count_levels(terms: int, *, height: int) -> int:
    """The levels of adders that `compress` needs for so many terms."""
    heap, levels = _heap(Const(0, terms), 1), 0
    while max(map(len, heap)) > height:
        heap, levels = [Const(0, len(part)) for part in _level(heap, 1, height)], levels + 1
    return levels


def _heap(terms: Value, lanes: int) -> list[Value]:
    return [terms] + [Const(0, 0)] * ((len(terms) // lanes).bit_length() - 1)


def _level(heap: list[Value], lanes: int, height: int) -> list[Value]:
    """One level of full adders. A half adder removes no bit, so one is spent only where it saves a level."""
    tallest = max(map(len, heap)) // lanes
    goal = 2
    while goal * 3 // 2 < tallest:
        goal = goal * 3 // 2

    result: list[Value] = []
    carries: list[Value] = []
    settled = True
    for bits in heap:
        third = len(bits) // (3 * lanes) * lanes
        a, b, c, rest = bits[:third], bits[third : 2 * third], bits[2 * third : 3 * third], bits[3 * third :]
        kept = [a ^ b ^ c, *carries] if third else carries
        carries = [a & b | c & (a | b)] if third else []
        too_tall = height == 2 and sum(map(len, kept)) + len(rest) > goal * lanes
        last_pair = height == 1 and settled and not third
        if len(rest) == 2 * lanes and (too_tall or last_pair):
            carries.append(rest[:lanes] & rest[lanes:])
            rest = rest[:lanes] ^ rest[lanes:]
        settled = settled and len(bits) <= lanes
        result.append(Cat(*kept, rest))
    # The sum fits the heap's weights, so what the top weight carries out is zero.
    return result


def addend(heap: list[Value], row: int = 0, *, lanes: int = 1, lane: int = 0) -> Value:
    """The binary number made of term `row` of each weight, in one lane."""
    place = row * lanes + lane
    return Cat(bits[place] if place < len(bits) else Const(0, 1) for bits in heap)
