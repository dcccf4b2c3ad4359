"""Cores for other people's designs, each between an input stream `i` and an output stream `o`."""
