"""Boards, and the tool flow that builds for them.

`thinwire.boards.flow.measure(component, part="ecp5-85f", frequency=250e6, seed=1)` synthesizes, places and
routes one component on its own, and reports its Fmax and area. `thinwire.boards.bitstream.build` makes the
bitstream of a `thinwire.boards.board.Board`.

This file imports nothing, so that a cached simulator can start without Amaranth.
"""
