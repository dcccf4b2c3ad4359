"""Decoding: from a digest and a vocabulary back to the structure, on any target."""
