"""Faults injected into a design by Yosys's `mutate`, to find out whether its checks would notice."""
