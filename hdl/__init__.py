"""Amaranth gateware: the cores, the link and the accelerator."""
