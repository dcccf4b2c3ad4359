"""Targets by name."""

import os
import re

from thinwire.driver.backend import Backend
from thinwire.driver.device import Device
from thinwire.driver.model import Model
from thinwire.golden.checks import as_path, whole
from thinwire.golden.codes.space import Space
from thinwire.golden.errors import InputError, TargetError
from thinwire.golden.machine import isa

_PORT = re.compile(r".*[/\\].*|COM\d+", re.IGNORECASE)


def connect(
    target: str = "golden",
    space: Space | None = None,
    *,
    baud: int | None = None,
    waveform: str | os.PathLike[str] | None = None,
    progress: bool = False,
) -> Device:
    """Open a target for vectors of `space`. Close the device afterwards, or use it in a `with` statement.

    `target` is "golden", "sim", "sim:BOARD", a serial port or a pyserial URL. `baud` is the rate that the
    board was built for; without it, the usual rates are tried. A simulation writes a VCD file to `waveform`.
    With `progress`, long calls show theirs on a terminal.
    """
    space = Space() if space is None else space
    if not isinstance(target, str) or not isinstance(space, Space):
        raise InputError('connect takes a target, such as "golden" or "sim", and then a Space')
    return Device(target, space, open_backend(target, space, baud=baud, waveform=waveform), progress=progress)


def open_backend(
    target: str, space: Space, *, baud: int | None = None, waveform: str | os.PathLike[str] | None = None
) -> Backend:
    """What stands behind the device that `connect` gives."""
    kind, _, board = target.partition(":")
    if target != "golden" and kind != "sim" and not _PORT.fullmatch(target) and not os.path.exists(target):
        raise TargetError(
            f"unknown target {target!r}: choose golden, sim, sim:BOARD, a serial port such as /dev/ttyUSB1 "
            "or COM3, or a pyserial URL"
        )
    if waveform is not None and not as_path(waveform).resolve().parent.is_dir():
        raise InputError(f"cannot write {waveform}: there is no such folder")
    if waveform is not None and kind != "sim":
        raise InputError(f"only a simulation can write a waveform, and {target} is none")
    if target == "golden":
        if baud is not None:
            raise InputError("the target golden has no UART, so it takes no baud rate")
        return Model(space)
    if space.n > isa.MAX_N:
        raise TargetError(f"n={space.n:,} is too large for gateware, which takes up to {isa.MAX_N:,}")

    # The link and the simulator load only when they are needed, which keeps `golden` quick to start.
    from thinwire.driver.chip import Chip
    from thinwire.link import Link, Pipe, open_port

    pipe: Pipe
    if kind == "sim":
        from thinwire.sim.targets import open_sim

        pipe = open_sim(board or None, built_baud=baud, waveform=waveform)
    else:
        pipe = open_port(target, None if baud is None else whole("baud", baud, 1))
    link = Link(pipe)
    try:
        return Chip(link, space)
    except BaseException:
        link.close()
        raise
