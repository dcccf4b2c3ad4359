"""Stream drivers and a scoreboard, for Amaranth testbenches and for compiled simulation alike."""

from thinwire.sim.streams.drivers import Scoreboard, Sink, Source, StreamMismatch
from thinwire.sim.streams.testbench import exchange

__all__ = ["Scoreboard", "Sink", "Source", "StreamMismatch", "exchange"]
