"""One lane of the search core's input, turned into rows of its own bank of the item memory."""

from typing import Any

from amaranth import Cat, Module, Mux
from amaranth.lib import data, fifo, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from thinwire.hdl.counting.delay import delayed
from thinwire.hdl.search.scanner import Scanner

QUEUE = 33  # words that a lane may run behind the input: 32 in LUT RAM, and its output register
SLACK = 4  # words that can still arrive after `room` has fallen


def access(rows: int) -> data.StructLayout:
    """A read of one row. While an item is being stored, `bit` is its bit for that row."""
    return data.StructLayout({"row": range(rows), "valid": 1, "bit": 1})


class Bank(wiring.Component):
    """Queues its `lane` bits of each query word, and reads the row of each of their ones.

    `push` queues `data` and `last`. At the end of a query the bank raises `waiting`, until `close` lets all
    banks go on together. While `storing`, it reads `row` instead, and takes that row's bit from `data`.
    `read` comes a clock after `storing`, and at the earliest two after `close`.
    """

    def __init__(self, *, lane: int, rows: int) -> None:
        super().__init__(
            {
                "data": In(lane),
                "last": In(1),
                "push": In(1),
                "room": Out(1),
                "waiting": Out(1),
                "close": In(1),
                "storing": In(1),
                "row": In(range(rows)),
                "read": Out(access(rows)),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        lane = len(self.data)
        m.submodules.queue = queue = fifo.SyncFIFOBuffered(width=lane + 1, depth=QUEUE)
        m.submodules.scanner = scanner = Scanner(width=lane, bits=len(self.row))
        word = delayed(m, Cat(self.data, self.last), reset_less=True)
        place = scanner.o.payload
        m.d.comb += [
            queue.w_data.eq(word),
            queue.w_en.eq(delayed(m, self.push)),
            scanner.i.payload.eq(queue.r_data),
            scanner.i.valid.eq(queue.r_rdy),
            queue.r_en.eq(scanner.i.ready),
            scanner.o.ready.eq(~place.last | self.close),
            self.waiting.eq(scanner.o.valid & place.last),
        ]
        m.d.sync += self.room.eq(queue.level <= QUEUE - SLACK)
        row = delayed(m, Mux(self.storing, self.row, place.index), reset_less=True)
        m.d.comb += [
            self.read.row.eq(row),
            self.read.valid.eq(delayed(m, self.storing | scanner.o.valid & ~place.last)),
            self.read.bit.eq(word.bit_select(row[: exact_log2(lane)], 1)),
        ]
        return m
