"""The host's end of the link to the chip."""

from thinwire.link.link import BoardReset, Link
from thinwire.link.pipes import Pipe, SerialPipe
from thinwire.link.rates import open_port

__all__ = ["BoardReset", "Link", "Pipe", "SerialPipe", "open_port"]
