"""Compiled simulation of the gateware."""
