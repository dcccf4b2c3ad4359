"""The driver: the same calls on the golden model, on simulated RTL and on a board."""
