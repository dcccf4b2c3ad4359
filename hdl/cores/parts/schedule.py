"""A label's shifts and a request's limits, worked out in gateware from n and the ones that are wanted."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.thinning.schedule import MAX_MARGIN, MIN_N, STRIDES, Schedule
from thinwire.hdl.engine.procedure import settings_layout

JOB = data.StructLayout({"n": 24, "ones": 24, "k": 24, "label": 16, "additive": 1, "by_count": 1})


class Scheduler(wiring.Component):
    """Derives what the driver would send for a `job`, as `Schedule` and `ToOnes` define it.

    The job holds still from `start`. `settings.n` follows in two clocks, with `max_n` for an n that is out of
    range, and the rest is right while `done` is high. `phase` is where the label's run starts, counted
    from the margin. A job that makes no sense is `refused`.
    """

    def __init__(self, *, max_n: int, bits: int) -> None:
        self._max_n = max_n
        flags = {name: Out(1) for name in ("wide", "refused", "done")}
        settings = {"settings": Out(settings_layout(bits), init={"n": max_n}), "phase": Out(bits)}
        super().__init__({"job": In(JOB), "start": In(1), **settings, **flags})

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        job, settings, bits = self.job, self.settings, len(self.phase)
        n, ones, fits = settings.n, job.ones[:bits], Signal()
        m.d.sync += [
            fits.eq((job.n >= MIN_N) & (job.n <= self._max_n)),
            n.eq(Mux(fits, job.n, self._max_n)),
            settings.margin.eq(Mux(n >= 16 * MAX_MARGIN, MAX_MARGIN, Mux(n < 16, 1, n[4:]))),
            settings.room.eq(n - 2 * settings.margin - settings.span_mask + 1),
            settings.target.eq(ones),
            settings.least.eq(Mux(ones >= 34, ones[1:] - 16, 1)),
        ]
        most = Signal(bits + 2)
        m.d.sync += [
            most.eq(Mux(job.by_count, 2 * ones + ones[1:] + 8, ones + ones[4:])),
            settings.most.eq(Mux(most[bits:].any(), -1, most)),
        ]
        # The span and the step depend on n's leading one alone.
        for place in range(MIN_N.bit_length() - 1, bits):
            with m.If(n[place]):
                schedule = Schedule(1 << place)
                m.d.sync += [settings.span_mask.eq(schedule.span - 1), settings.step.eq(schedule.step)]

        longest = Signal(bits)
        too_long, no_target = Signal(), Signal()
        m.d.comb += self.wide.eq(~job.label[0])
        m.d.sync += [
            longest.eq(Mux(self.wide, *(settings.room[d.bit_length() - 1 :] for d in reversed(STRIDES)))),
            too_long.eq(job.k > longest),
            no_target.eq((job.k == 0) & ((job.ones == 0) | (job.ones > n))),
            self.refused.eq(~fits | (job.label == 0) | too_long | no_target),
        ]

        # (label - 1) * step, a bit of the label a clock, once the step has settled.
        settled = Signal(8)
        factor, addend, product = Signal.like(job.label), Signal(bits), Signal(bits)
        m.d.sync += settled.eq(Mux(self.start, 0, Cat(1, settled)))
        with m.If(settled[3]):
            m.d.sync += [factor.eq(factor[1:]), addend.eq(addend << 1)]
            m.d.sync += product.eq(product + Mux(factor[0], addend, 0))
        with m.Else():
            m.d.sync += [factor.eq(job.label - 1), addend.eq(settings.step), product.eq(0)]
        m.d.sync += [
            self.phase.eq(product & settings.span_mask),
            self.done.eq(settled[-1] & (factor == 0) & ~self.start),
        ]
        return m
