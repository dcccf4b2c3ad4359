"""The chip's end of the link to the host."""

from thinwire.hdl.link.uart import Uart

__all__ = ["Uart"]
