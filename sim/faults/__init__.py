"""Faults for trying the link on: a bad serial line, and a board that is reset or unplugged."""

from thinwire.sim.faults.line import KINDS, Damage, FaultyPipe
from thinwire.sim.faults.rig import Rig

__all__ = ["KINDS", "Damage", "FaultyPipe", "Rig"]
