"""Indexes: searchable collections of vectors, and their files."""
