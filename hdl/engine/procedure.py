"""Thinning to a number of ones: `thinwire.golden.thinning.procedures`, in gateware."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.machine.isa import Combine
from thinwire.golden.thinning.schedule import MAX_MARGIN, MAX_PASSES, STRIDES
from thinwire.hdl.counting.delay import delayed
from thinwire.hdl.engine.chooser import Chooser


def settings_layout(bits: int) -> data.StructLayout:
    """The `Schedule` of the space, and the numbers of a `ToOnes` request."""
    counts = dict.fromkeys(("n", "room", "target", "most", "least"), bits)
    margin = min(bits, MAX_MARGIN.bit_length())
    return data.StructLayout({**counts, "margin": margin, "span_mask": bits - 2, "step": bits - 2})


def request_layout(bits: int) -> data.StructLayout:
    """`offset` is where the label's run starts, counted from the margin."""
    return data.StructLayout({"offset": bits, "wide": 1, "additive": 1, "by_count": 1})


class Procedure(wiring.Component):
    """Decides the runs that thin a vector of `ones` ones by a context of `context` ones.

    After `start` it asks for a run with `run_start`, and hears `run_done` when the result has `trial` ones.
    With `commit` it makes that result the vector, whose `ones` (and `context`) must follow a clock later.
    It ends with `done`, and `failed` if the target cannot be met. `request` holds still throughout.
    """

    def __init__(self, *, bits: int) -> None:
        run = {"combine": Combine, "blank": 1, "offset": bits, "wide": 1, "k": bits}
        super().__init__(
            {
                "settings": In(settings_layout(bits)),
                "request": In(request_layout(bits)),
                "start": In(1),
                "ones": In(bits),
                "context": In(bits),
                "run": Out(data.StructLayout(run)),
                "run_start": Out(1),
                "run_done": In(1),
                "trial": In(bits),
                "commit": Out(1),
                "done": Out(1),
                "failed": Out(1),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        settings, request, bits = self.settings, self.request, len(self.ones)
        m.submodules.chooser = chooser = Chooser(bits=bits)
        offset, k, longest, probe, bit = (
            Signal(bits, name=name, reset_less=True) for name in ("offset", "k", "longest", "probe", "bit")
        )
        phase = Signal.like(settings.step, reset_less=True)
        passes = Signal(range(MAX_PASSES + 1), reset_less=True)
        wide, additive, keep, growing, dense, sparse, too_long, reached = (
            Signal(name=name, reset_less=True)
            for name in ("wide", "additive", "keep", "growing", "dense", "sparse", "too_long", "reached")
        )
        final_bit = delayed(m, ~bit[1:].any(), reset_less=True)
        spent = delayed(m, passes == MAX_PASSES - 1, reset_less=True)
        idle, capped = Signal(), Signal()
        candidate = Mux(request.by_count, probe, chooser.k)
        m.d.comb += [
            chooser.n.eq(settings.n),
            chooser.ones.eq(self.ones),
            chooser.context.eq(self.context),
            chooser.target.eq(settings.target),
            chooser.additive.eq(additive),
            self.run.combine.eq(Mux(keep, Combine.OR, Mux(additive, Combine.AND, Combine.AND_NOT))),
            self.run.blank.eq(keep),
            self.run.offset.eq(offset),
            self.run.wide.eq(wide),
            self.run.k.eq(k),
        ]
        m.d.sync += [
            offset.eq(settings.margin + phase),
            longest.eq(
                Mux(wide, *(settings.room[stride.bit_length() - 1 :] for stride in reversed(STRIDES)))
            ),
            dense.eq(self.ones > Mux(request.by_count & idle, settings.target, settings.most)),
            k.eq(Mux(capped, longest, candidate + (additive | request.by_count))),
            sparse.eq(self.ones < settings.least),
            reached.eq((self.trial == settings.target) | ((self.trial > settings.target) == additive)),
        ]

        with m.FSM():
            with m.State("idle"):
                m.d.comb += [idle.eq(1), chooser.start.eq(self.start)]
                m.d.sync += [phase.eq(request.offset), wide.eq(request.wide), additive.eq(request.additive)]
                m.d.sync += [passes.eq(0), probe.eq(0), bit.eq(0), growing.eq(1)]
                with m.If(self.start):
                    m.next = "begin"
            with m.State("begin"):
                m.d.sync += [keep.eq(~dense), k.eq(0)]
                with m.If(~dense):
                    m.next = "launch"
                with m.Else():
                    m.next = "choose"

            with m.State("choose"):
                m.d.sync += too_long.eq(candidate >= longest)
                with m.If(chooser.done | request.by_count):
                    m.next = "limit"
            with m.State("limit"):
                with m.If(~too_long):
                    m.d.comb += self.run_start.eq(1)
                    m.next = "run"
                with m.Elif(request.by_count):
                    m.next = "bisect"
                with m.Elif(additive):
                    m.d.comb += chooser.start.eq(1)
                    m.d.sync += additive.eq(0)
                    m.next = "choose"
                with m.Else():
                    m.d.comb += capped.eq(1)
                    m.next = "launch"
            with m.State("launch"):
                m.d.comb += self.run_start.eq(1)
                m.next = "run"
            with m.State("run"), m.If(self.run_done):
                with m.If(request.by_count & ~keep):
                    m.next = "bisect"
                with m.Else():
                    m.d.comb += self.commit.eq(1)
                    m.next = "recount"

            # Figure 4B. `probe` is K - 1: it fills with ones until the count is reached, and then each `bit`
            # in turn is cleared, and set again if the count falls short without it.
            with m.State("bisect"):
                enough = too_long | reached
                m.next = "choose"
                with m.If(growing & ~enough):
                    m.d.sync += [probe.eq(Cat(1, probe)), bit.eq(Cat(~probe[0], bit))]
                with m.Else():
                    m.d.sync += [growing.eq(0), bit.eq(bit[1:])]
                    m.d.sync += probe.eq((probe | Mux(enough, 0, bit)) & ~(bit >> 1))
                    with m.If(enough & final_bit):
                        m.d.comb += self.commit.eq(~too_long)
                        m.next = "recount"

            with m.State("recount"):
                m.d.comb += chooser.start.eq(1)
                m.d.sync += [phase.eq((phase + settings.step) & settings.span_mask), wide.eq(~wide)]
                m.d.sync += [additive.eq(0), passes.eq(passes + 1)]
                m.next = "judge"
            with m.State("judge"):
                hopeless = sparse | Mux(request.by_count, dense | too_long, dense & spent)
                m.d.comb += self.failed.eq(hopeless & ~keep)
                with m.If(keep | hopeless | ~dense):
                    m.d.comb += self.done.eq(1)
                    m.next = "idle"
                with m.Else():
                    m.next = "choose"
        return m
