"""Cores as Verilog, with AXI4-Stream ports, and testbenches for them."""
