"""The benchmark. `python -m bench [SECTION...]` runs it, and bench/harness/sections.py says how to add to it."""
