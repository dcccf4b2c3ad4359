"""Simulation after synthesis: a board's netlist, made of Yosys's models of the part's cells."""
