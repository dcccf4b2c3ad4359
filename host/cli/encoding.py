"""Encodes what a command has read, with `--skip-bad` for structures that parse but cannot be encoded."""

import sys
from collections.abc import Sequence

from thinwire.driver.device import Device
from thinwire.golden.codes.vectors import Vectors
from thinwire.golden.errors import Error
from thinwire.golden.structures import Structure


def encode_structures(
    device: Device, structures: Sequence[Structure], scheme: str, *, skip_bad: bool
) -> tuple[list[int], Vectors]:
    """The positions of the structures that were encoded, and their vectors. None at all is an error."""
    skipped: dict[int, Error] = {}
    vectors = device.encode_batch(structures, scheme, structures.__getitem__, skipped if skip_bad else None)
    if skipped:
        first = skipped[min(skipped)]
        if not len(vectors):
            raise first
        count = f"{len(skipped):,} structure{'s' * (len(skipped) > 1)}"
        print(f"thinwire: skipped {count} that cannot be encoded; the first: {first}", file=sys.stderr)
    return [position for position in range(len(structures)) if position not in skipped], vectors
