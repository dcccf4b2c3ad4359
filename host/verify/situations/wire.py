"""The situations that are read off the wire."""

from collections.abc import Iterator, Sequence

from thinwire.golden.machine.isa import INSTRUCTIONS, SKIP, Combine, Opcode, Status
from thinwire.golden.machine.pool import Pool
from thinwire.verify.situations.catalogue import Situation, those


def on_the_wire(pool: Pool, exchanges: Sequence[tuple[bytes, bytes]]) -> set[Situation]:
    """The situations in programs that a chip has answered."""
    n, width = pool.n, pool.limits.width
    seen = those(
        SMALL_N=n <= width,
        WHOLE_N=n > width and not n % width,
        RAGGED_N=n > width and n % width,
        LARGEST_N=n == pool.limits.max_n,
    )
    for program, reply in exchanges:
        seen |= those(INVALID=reply[-1] == Status.INVALID, HOPELESS=reply[-1] == Status.CANNOT_THIN)
        for opcode, fields, data in _instructions(program) if reply[-1] == Status.OK else ():
            k, offset = fields["k"] if opcode is Opcode.DILATE else 0, fields.get("offset", 0)
            shifting = opcode in (Opcode.SHIFT, Opcode.DILATE)
            combine = fields.get("combine") if k else None
            seen |= those(
                LONG_GAP=opcode is Opcode.GAPS and SKIP - 1 in data and SKIP in data,
                DENSE=opcode is Opcode.BITS,
                PIECES=opcode is Opcode.GET and fields["first"] * pool.limits.lane >= 1 << 14,
                ATOM=opcode is Opcode.ATOM,
                LAST_SLOT=fields.get("slot") == pool.slots - 1,
                WORD_SHIFT=shifting and offset and not offset % width,
                SEAM=shifting and 0 < n % width <= offset % width,
                NARROW=k and not fields["wide"],
                WIDE=k and fields["wide"],
                POWER=k >= 64 and k.bit_count() == 1,
                BEYOND=k > 346,
                ADDITIVE=combine == Combine.AND or fields.get("additive") == 1,
                SUBTRACTIVE=combine == Combine.AND_NOT or fields.get("additive") == 0,
                HETERO=opcode is Opcode.THIN and fields["a"] != fields["b"],
                MANY_HITS=opcode is Opcode.SEARCH and fields["k"] > 16,
                FULL_MEMORY=opcode is Opcode.SEARCH and fields["items"] == pool.items,
            )
    return seen


def _instructions(program: bytes) -> Iterator[tuple[Opcode, dict[str, int], bytes]]:
    while program:
        layout = INSTRUCTIONS[opcode := Opcode(program[0] & 15)]
        fields = layout.unpack(program[: layout.size])
        end = layout.size + fields.get("length", 0)
        yield opcode, fields, program[layout.size : end]
        program = program[end:]
