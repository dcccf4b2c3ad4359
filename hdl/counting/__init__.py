"""Counting ones, a word a clock."""
