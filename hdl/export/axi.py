"""A core's streams under their AXI4-Stream names."""

from typing import Any

from amaranth import Cat, Module, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out


def field_widths(stream: Any) -> dict[str, int]:
    """The bits of `data`, `last` and `user`, as far as a stream has them, in their order in its payload."""
    shape = stream.payload.shape()
    if isinstance(shape, data.Layout):
        return {name: field.width for name, field in shape}
    return {"data": shape.width}


class AxiStream(wiring.Component):
    """`core`, with `i` as `s_axis_*` and `o` as `m_axis_*`.

    A stream of bare bytes has no packets: its `tlast` is ignored on input, and always high on output.
    """

    def __init__(self, core: Any) -> None:
        self._core = core
        ports: dict[str, Any] = {}
        for side, stream, forward, back in ("s", core.i, In, Out), ("m", core.o, Out, In):
            widths = {"last": 1} | field_widths(stream)
            ports |= {f"{side}_axis_t{name}": forward(widths[name]) for name in sorted(widths)}
            ports |= {f"{side}_axis_tvalid": forward(1), f"{side}_axis_tready": back(1)}
        super().__init__(ports)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.core = core = self._core
        m.d.comb += [
            Value.cast(core.i.payload).eq(Cat(getattr(self, f"s_axis_t{f}") for f in field_widths(core.i))),
            core.i.valid.eq(self.s_axis_tvalid),
            self.s_axis_tready.eq(core.i.ready),
            self.m_axis_tlast.eq(1),
            Cat(getattr(self, f"m_axis_t{f}") for f in field_widths(core.o)).eq(core.o.payload),
            self.m_axis_tvalid.eq(core.o.valid),
            core.o.ready.eq(self.m_axis_tready),
        ]
        return m
