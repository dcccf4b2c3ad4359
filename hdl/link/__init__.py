"""The chip's end of the link to the host."""

from thinwire.hdl.link.framing import Packet
from thinwire.hdl.link.link import Link
from thinwire.hdl.link.uart import Uart

__all__ = ["Link", "Packet", "Uart"]
