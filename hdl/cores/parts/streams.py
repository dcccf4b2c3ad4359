"""What all cores' streams share: their layout, and the answer to a misplaced `last`."""

from typing import Any

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import data, stream

MAX_WIDTH = 16_384


def words(width: int, user: Any = None) -> stream.Signature:
    """A stream of `data` and `last`, and of `user` if that has a shape."""
    fields = {"data": width, "last": 1} | ({} if user is None else {"user": user})
    return stream.Signature(data.StructLayout(fields))


class Framer:
    """Cuts the stream `i` into vectors of `last_word + 1` words, one for each packet. It never sees the data.

    `step` is high for each word of a vector, and `full` while the next such word completes one. `final` marks
    the step that ends a vector, and `fault` with it says that the packet had another length. The surplus of a
    long packet is taken and skipped. A short packet ends its vector early or, with `fill`, is followed by
    steps without a word, which are `blank`. `nearly` marks the step before a full one.

    It drives `i.ready`. No step is taken from `i` unless `room` is high, and without `enable` nothing moves.
    """

    def __init__(
        self, m: Module, i: Any, *, last_word: Value, room: Value, fill: bool, enable: Value | int = 1
    ) -> None:
        self.step, self.full, self.final, self.fault, self.blank, self.skipping = (
            Signal(name=name) for name in ("step", "full", "final", "fault", "blank", "skipping")
        )
        last, full = i.payload.last, self.full
        # `following` restarts a step late, by `first`, which keeps `last` off the counter's path.
        following = Signal(max(len(last_word), 2), reset_less=True)
        first, reached, taking = Signal(init=1), Signal(), Signal(init=1)
        self.nearly = ~self.final & Mux(first, last_word == 1, following == last_word)
        taken = taking & room & i.valid
        m.d.comb += [
            i.ready.eq((taking & room | self.skipping) & enable),
            self.step.eq(taken | self.blank),
            full.eq(reached | first & (last_word == 0)),
            self.final.eq(full if fill else full | last),
            self.fault.eq(self.blank | (full != last)),
        ]
        with m.If(first):
            m.d.sync += following.eq(2)
        with m.Elif(self.step & enable):
            m.d.sync += following.eq(following + 1)
        with m.If(enable):
            with m.If(self.step):
                m.d.sync += [first.eq(self.final), reached.eq(self.nearly)]
            with m.If(taken & full & ~last):
                m.d.sync += [taking.eq(0), self.skipping.eq(1)]
            with m.If(self.skipping & i.valid & last | self.blank & full):
                m.d.sync += [taking.eq(1), self.skipping.eq(0)]
            if fill:
                m.d.sync += self.blank.eq((taken & last | self.blank) & ~full)
                with m.If(taken & ~full & last):
                    m.d.sync += taking.eq(0)
