"""Proofs by SymbiYosys. The properties stand outside the cores, which are proved as they are built."""
