# amaranth: UnusedElaboratable=no
"""The cores that count ones: `Popcount` and `Overlap`."""

from typing import Any

from amaranth import Cat, Const, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from thinwire.golden.checks import whole
from thinwire.golden.codes.space import MAX_N
from thinwire.hdl.cores.parts.outbox import outbox
from thinwire.hdl.cores.parts.streams import MAX_WIDTH, Framer, words
from thinwire.hdl.counting.counter import BitCounter
from thinwire.hdl.counting.delay import delayed

COUNT_BITS = 32


class Popcount(wiring.Component):
    """Counts the ones of vectors of `n` bits, which arrive on `i` in words of `width` bits, a word a clock.

    Each packet gives one word on `o`: the count in `data`, with `last` set. It comes `latency` clocks after
    the vector's final word is taken. Padding is ignored.

    `last` ends a packet wherever it comes. Missing words count as zeros and surplus words are skipped, so the
    next packet is read properly. The count of such a packet has `user` set.

    `depth` is the levels of adders between registers: more of them take fewer flip-flops, and a slower clock.
    """

    operands = 1

    def __init__(self, *, n: int, width: int, depth: int = 1) -> None:
        self.n, self.width = whole("n", n, 1, MAX_N), whole("width", width, 1, MAX_WIDTH)
        self._depth = whole("depth", depth, 1)
        self.words = self.interval = -(-self.n // self.width)
        self.latency = self._counter().latency + 3
        super().__init__({"i": In(words(self.operands * self.width)), "o": Out(words(COUNT_BITS, user=1))})

    def _counter(self) -> BitCounter:
        return BitCounter(width=self.width, bits=self.n.bit_length(), depth=self._depth)

    def counted(self, word: Value) -> Value:
        return word

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        room = Signal()
        framer = Framer(m, self.i, last_word=Const(self.words - 1), room=room, fill=False)
        m.submodules.counter = counter = self._counter()
        word, used = self.counted(self.i.payload.data), self.n - (self.words - 1) * self.width
        bits = Signal(self.width, reset_less=True)
        # The padding's mask is a wide net, so it has a register of its own, apart from the framer's `full`.
        unpadded = Signal(init=self.words > 1)
        with m.If(framer.step):
            m.d.sync += unpadded.eq(~framer.nearly & (self.words > 1))
        m.d.sync += bits.eq(Cat(word[:used], word[used:] & unpadded.replicate(self.width - used)))
        fault = delayed(m, framer.fault, counter.latency + 1, reset_less=True)
        has_room = outbox(
            m,
            self.o,
            promise=framer.step & framer.final,
            valid=counter.done,
            payload=Cat(counter.count, Const(0, COUNT_BITS - len(counter.count)), Const(1, 1), fault),
            in_flight=-(-self.latency // self.words),
        )
        m.d.comb += [
            room.eq(has_room),
            counter.data.eq(bits),
            counter.valid.eq(delayed(m, framer.step)),
            counter.last.eq(delayed(m, framer.final, reset_less=True)),
        ]
        return m


class Overlap(Popcount):
    """Counts the ones that two vectors of `n` bits share. Otherwise it is a `Popcount`.

    `data` on `i` holds a word of each: one in its low `width` bits, and the other in its high `width` bits.
    """

    operands = 2

    def counted(self, word: Value) -> Value:
        return word[: self.width] & word[self.width :]
