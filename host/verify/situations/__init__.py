"""The situations that a run ought to meet, and how each is recognised.

None is taken from what a case was meant to do. Some are read off the wire. The others are seen in the golden
model's own work, and count only once the chip has given the same result.
"""

from thinwire.verify.situations.catalogue import Situation
from thinwire.verify.situations.model import WatchedModel
from thinwire.verify.situations.wire import on_the_wire

__all__ = ["Situation", "WatchedModel", "on_the_wire"]
