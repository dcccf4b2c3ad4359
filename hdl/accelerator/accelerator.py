"""The whole accelerator, between two streams of bytes."""

from typing import Any

from amaranth import Module
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.hdl.accelerator.config import Config
from thinwire.hdl.accelerator.processor import Processor
from thinwire.hdl.accelerator.queue import buffered
from thinwire.hdl.engine.ram import RamType, SinglePortRam
from thinwire.hdl.link import Link


class Accelerator(wiring.Component):
    """Takes the host's bytes on `i`, which is always ready, and answers on `o`.

    `clock` is only reported to the host. `ram` is the memory of a configuration that is not mirrored.
    `busy` is high while a program runs, and `error` pulses for a damaged frame or a program that fails.
    """

    def __init__(self, config: Config, *, clock: float, ram: RamType = SinglePortRam) -> None:
        self._config, self._clock, self._ram = config, clock, ram
        ports = {"i": In(stream.Signature(8)), "o": Out(stream.Signature(8)), "busy": Out(1), "error": Out(1)}
        super().__init__(ports)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.link = link = Link(buffer=self._config.buffer)
        m.submodules.processor = processor = Processor(self._config, clock=self._clock, ram=self._ram)
        wiring.connect(m, wiring.flipped(self.i), link.i)
        wiring.connect(m, link.o, wiring.flipped(self.o))
        for source, sink in (link.programs, processor.i), (processor.o, link.replies):
            wiring.connect(m, buffered(m, source, self._config.far), sink)
        m.d.sync += [self.busy.eq(processor.busy), self.error.eq(link.error | processor.error)]
        return m
