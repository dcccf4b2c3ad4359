"""Runs of any length, from the datapath's passes."""

from typing import Any

from amaranth import Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.machine.isa import Combine
from thinwire.golden.thinning.schedule import STRIDES
from thinwire.hdl.engine.datapath import pass_layout
from thinwire.hdl.engine.geometry import Geometry


def run_layout(geometry: Geometry) -> data.StructLayout:
    """A pass with any `k` (0 counts as 1). Its result goes to the spare vector or, `in_place`, to `a`."""
    members = dict(pass_layout(geometry).members)
    del members["result"], members["length"]
    return data.StructLayout({**members, "k": geometry.count_bits, "in_place": 1})


class Runner(wiring.Component):
    """Carries out a `run`, which must hold still from `start` until `done`, but for its `k`.

    A run within the dilator's reach is one pass. A longer one is doubled through memory, a pass for each
    doubling, between two vectors that the runner owns: `spare` and `scratch`. `exchange` gives it
    `returned` as its spare, and so does `arrange`, which also makes the old spare its scratch.
    """

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        super().__init__(
            {
                "start": In(1),
                "run": In(run_layout(geometry)),
                "done": Out(1),
                "spare": Out(geometry.address_bits),
                "exchange": In(1),
                "arrange": In(1),
                "returned": In(geometry.address_bits),
                "scratch": Out(geometry.address_bits),
                "order": Out(stream.Signature(pass_layout(geometry))),
                "pass_done": In(1),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        run, scratch, reach = self.run, self.scratch, self._geometry.reach
        order, issue = Signal.like(self.order.payload), Signal()
        with m.If(~self.order.valid):
            m.d.sync += self.order.payload.eq(order)
        m.d.sync += self.order.valid.eq(issue | self.order.valid & ~self.order.ready)
        length = Signal.like(run.k)
        covered, rest, step = (
            Signal.like(run.k, name=name, reset_less=True) for name in ("covered", "rest", "step")
        )
        first_cover = Mux(run.wide, max(reach // 2, STRIDES[1]), reach // 2)
        m.d.sync += step.eq(Mux(rest < covered, rest, covered))
        m.d.comb += [
            length.eq(Mux(run.wide, run.k * STRIDES[1], run.k * STRIDES[0])),
            order.combine.eq(run.combine),
            order.blank.eq(run.blank),
            order.a.eq(run.a),
            order.b.eq(scratch),
            order.result.eq(Mux(run.in_place, run.a, self.spare)),
            order.offset.eq(step),
            order.wide.eq(run.wide),
        ]
        with m.If(self.exchange | self.arrange):
            m.d.sync += self.spare.eq(self.returned)
        with m.If(self.arrange):
            m.d.sync += scratch.eq(self.spare)

        with m.FSM():
            with m.State("idle"):
                m.d.comb += [issue.eq(self.start), order.b.eq(run.b), order.offset.eq(run.offset)]
                m.d.sync += [covered.eq(first_cover), rest.eq(length - first_cover)]
                with m.If(~length[reach.bit_length() - 1 :].any() | ~run.k[1:].any()):
                    m.d.comb += order.length.eq(length)
                    with m.If(self.start):
                        m.next = "finishing"
                with m.Else():
                    m.d.comb += [order.combine.eq(Combine.COPY), order.length.eq(reach // 2)]
                    with m.If(self.start):
                        m.next = "dilating"
            with m.State("dilating"), m.If(self.pass_done):
                m.d.sync += [scratch.eq(self.spare), self.spare.eq(scratch)]
                m.next = "next"
            with m.State("next"):
                m.d.comb += issue.eq(1)
                m.d.sync += [rest.eq(rest - step), covered.eq(covered << 1)]
                with m.If(step.any()):
                    m.d.comb += [order.combine.eq(Combine.OR), order.a.eq(scratch)]
                    m.next = "dilating"
                with m.Else():
                    m.next = "finishing"
            with m.State("finishing"), m.If(self.pass_done):
                m.d.comb += self.done.eq(1)
                m.next = "idle"
        return m
