"""Encodings of structures, as plans of vector operations that every target carries out."""
