"""The accelerator: the link, and a processor that runs its programs on the engine and the search."""

from thinwire.hdl.accelerator.accelerator import Accelerator
from thinwire.hdl.accelerator.config import Config

__all__ = ["Accelerator", "Config"]
