"""The link to a chip that is to be verified."""

from thinwire.driver.chip import Chip
from thinwire.driver.targets import open_backend
from thinwire.golden.codes.space import Space
from thinwire.golden.errors import InputError
from thinwire.golden.thinning.schedule import MIN_N
from thinwire.link import Link


def open_link(
    target: str, *, baud: int | None = None, waveform: str | None = None, netlist: bool = False
) -> Link:
    """A link to any target but `golden`. With `netlist`, `sim:BOARD` is that board after synthesis."""
    if netlist:
        from thinwire.sim.netlist.boards import open_netlist

        kind, _, board = target.partition(":")
        if kind != "sim" or not board:
            raise InputError(f"--netlist needs a simulated board, such as --on sim:icebreaker, not {target}")
        return Link(open_netlist(board, baud=baud, waveform=waveform))
    chip = open_backend(target, Space(MIN_N, 1), baud=baud, waveform=waveform)
    if not isinstance(chip, Chip):
        raise InputError("the golden model would only agree with itself: verify sim, sim:BOARD or a port")
    return chip.link
