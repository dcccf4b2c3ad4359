"""Harnesses: a core, what is assumed of its inputs, and what is asserted and covered."""

from collections.abc import Callable, Sequence
from typing import Any

from amaranth import Cat, Const, Fragment, Module, Mux, ResetSignal, Signal, Value
from amaranth.asserts import AnyConst, AnySeq
from amaranth.hdl import Assert, Assume, Cover
from amaranth.lib import wiring

from thinwire.hdl.counting.delay import delayed


class Harness(wiring.Component):
    """`core` with every input free, on each clock. `properties(m, core)` adds the rest."""

    def __init__(self, core: Any, properties: Callable[[Module, Any], None]) -> None:
        self._core, self._properties = core, properties
        super().__init__({})

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        core = self._core
        m.submodules.core = Fragment.get(core, platform)
        for _, member, port in core.signature.flatten(core):
            if member.flow == wiring.In:
                m.d.comb += Value.cast(port).eq(AnySeq(len(Value.cast(port))))
        self._properties(m, core)
        return m


def offer_stands(m: Module, stream: Any, kind: Any, but: int | None = None) -> Value:
    """Assert or assume, as `kind` says, that a word which waits for `ready` stays as it is.

    Bit `but` of its payload is left out. Returns whether a word has waited.
    """
    payload = Cat(bit for place, bit in enumerate(Value.cast(stream.payload)) if place != but)
    waited, before = delayed(m, stream.valid & ~stream.ready), delayed(m, payload)
    with m.If(waited):
        m.d.comb += kind(stream.valid & (payload == before))
    return waited


def stream_rules(m: Module, core: Any, *, but: int | None = None) -> None:
    """Whatever comes in, and whenever a reset does: an offer on `o` stands, and none outlives a reset.

    The cover is a first offer made before `ready` has ever been high, which then waits and is taken.
    """
    waited = offer_stands(m, core.o, Assert, but)
    fresh, heard_ready = Signal(init=1), Signal()
    m.d.sync += [fresh.eq(0), heard_ready.eq(heard_ready | core.o.ready)]
    m.d.comb += [Assert(~(fresh & core.o.valid)), Cover(waited & core.o.ready & ~heard_ready)]


def stalled_stream_rules(m: Module, core: Any) -> None:
    """With a `Stall`, the induction also needs its enables to be equal, and low while a word waits."""
    registers = m.submodules.core.statements["sync"]._lhs_signals()
    copies = Cat(signal for signal in registers if signal.name.startswith("moving"))
    m.d.comb += Assert(~copies.any() | copies.all() & ~delayed(m, core.o.valid & ~core.o.ready))
    stream_rules(m, core)


class Watched:
    """Follows one packet, any of the first `packets`, through a core that answers each packet with one.

    The packet is `words` long and carries `bits`, padding and all, which may be anything. The packets around
    it may have any length and content, and both streams may pause at any time.
    """

    def __init__(self, m: Module, core: Any, *, words: int, packets: int) -> None:
        self._m, self._o, self._packets = m, core.o, packets
        i, width = core.i, len(core.i.payload.data)
        self.bits, self._chosen = Signal(words * width), Signal(range(packets + 1))
        m.d.comb += [self.bits.eq(AnyConst(len(self.bits))), self._chosen.eq(AnyConst(len(self._chosen)))]
        m.d.comb += [Assume(self._chosen < packets), Assume(~ResetSignal())]
        offer_stands(m, i, Assume)
        entering, word, self._begun, self.entered = self._follow(i, words)
        with m.If(entering):
            m.d.comb += Assume(i.payload.data == self.bits.word_select(word, width))
            m.d.comb += Assume(i.payload.last == (word == words - 1))

    def _follow(self, stream: Any, words: int) -> tuple[Value, Value, Value, Value]:
        """Whether the stream offers a word of the packet, which word, and whether it has begun, and ended."""
        m, packet, word = self._m, Signal.like(self._chosen), Signal(range(words + 1))
        with m.If(stream.valid & stream.ready & (packet <= self._chosen)):
            m.d.sync += word.eq(Mux(stream.payload.last, 0, word + 1))
            m.d.sync += packet.eq(packet + stream.payload.last)
        here, past = packet == self._chosen, packet > self._chosen
        return stream.valid & here, word, past | here & (word != 0), past

    def gives(self, result: Value) -> None:
        """Assert that the answer is `result`, with zeros for padding and no fault. Cover its end."""
        m, o = self._m, self._o
        width = len(o.payload.data)
        words = -(-len(result) // width)
        padded = Signal(words * width)
        m.d.comb += padded.eq(result)
        leaving, word, *_ = self._follow(o, words)
        with m.If(leaving):
            m.d.comb += [
                Assert(self._begun),
                Assert(o.payload.data == padded.word_select(word, width)),
                Assert(o.payload.last == (word == words - 1)),
                Assert(~o.payload.user),
            ]
        m.d.comb += Cover(leaving & o.payload.last & result.any() & (self._chosen == self._packets - 1))


def thinned(z: Value, shifts: Sequence[tuple[int, Value | int]], additive: Value | int) -> Value:
    """Equation 4.10, or 4.15, bit by bit. Each shift comes with whether it is used."""
    n = len(z)
    shifted = Cat(Cat(z[(i + r) % n] & used for r, used in shifts).any() for i in range(n))
    return z & Mux(additive, shifted, ~shifted)[:n]


def counts(m: Module, core: Any) -> None:
    """A `Popcount` gives the sum of the bits, and an `Overlap` the sum of their products."""
    watched, width = Watched(m, core, words=core.words, packets=2), core.width
    places = (divmod(i, width) for i in range(core.n))
    terms = [
        Cat(watched.bits[(word * core.operands + side) * width + bit] for side in range(core.operands)).all()
        for word, bit in places
    ]
    watched.gives(sum(terms, Const(0)))


def adds_up(m: Module, counter: Any) -> None:
    """The `BitCounter` of every core gives the sum of each vector that takes one or two clocks."""
    ones, earlier = sum(counter.data, Const(0)), Signal.like(counter.count)
    ending, begun = counter.valid & counter.last, Signal()
    m.d.sync += [
        begun.eq(counter.valid & ~counter.last),
        earlier.eq(Mux(counter.valid & ~counter.last, ones, 0)),
    ]
    due, total = delayed(m, ending, counter.latency), delayed(m, earlier + ones, counter.latency)
    m.d.comb += [Assume(ending | ~begun), Assume(counter.valid | ~counter.last), Assume(~ResetSignal())]
    # Induction starts anywhere, so the counter must be seen to finish a vector now and then.
    m.d.comb += Assume(counter.valid | delayed(m, counter.valid))
    m.d.comb += [Assert(counter.done == due), Assert(~due | (counter.count == total))]
    m.d.comb += Cover(due & (counter.count == 2 * len(counter.data)))


def thins(m: Module, core: Any) -> None:
    watched = Watched(m, core, words=core.words, packets=2)
    watched.gives(thinned(watched.bits[: core.n], [(r, 1) for r in core.shifts], core.mode == "additive"))


def engine_thins(m: Module, core: Any, *, shifts: Sequence[int], label: int, clocks: int) -> None:
    """For any vector, either mode and any K up to the number of the label's `shifts`. No stream pauses.

    The result must be out within so many `clocks`, so that a proof bounded to those misses none of it.
    """
    watched, job = Watched(m, core, words=core.words, packets=1), core.i.payload.user
    k, additive = Signal(range(len(shifts) + 1)), Signal()
    m.d.comb += [k.eq(AnyConst(len(k))), additive.eq(AnyConst(1)), Assume((k >= 1) & (k <= len(shifts)))]
    asked = {"n": core.n, "k": k, "label": label, "additive": additive, "ones": 0, "by_count": 0}
    m.d.comb += [job[name].eq(value) for name, value in asked.items()]
    clock, answered = Signal(range(clocks)), Signal()
    m.d.sync += [clock.eq(clock + 1), answered.eq(answered | core.o.valid & core.o.payload.last)]
    m.d.comb += [
        core.i.valid.eq(~watched.entered),
        core.o.ready.eq(1),
        Assert(answered | (clock < clocks - 1)),
    ]
    watched.gives(
        thinned(watched.bits[: core.n], [(r, k > place) for place, r in enumerate(shifts)], additive)
    )


def ring_holds(m: Module, deframer: Any, *, covers: bool) -> None:
    """read <= checked <= written <= read + buffer, so that no unread byte is ever written over."""
    bits = len(deframer.read)
    checked, written = ((place - deframer.read)[:bits] for place in (deframer.checked, deframer.written))
    m.d.comb += [Assert(checked <= written), Assert(written <= deframer.buffer)]
    if covers:
        filled = Signal()
        m.d.sync += filled.eq(filled | (written == deframer.buffer))
        m.d.comb += [Cover(filled & deframer.error), Cover(deframer.o.valid & deframer.o.payload.last)]
