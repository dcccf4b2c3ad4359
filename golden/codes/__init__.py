"""Codevectors: their space, their packed form and the atoms that symbols get."""
