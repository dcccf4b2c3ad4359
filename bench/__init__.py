"""The benchmark. `python -m bench [SECTION...]` runs it. harness/sections.py says how to add to it."""
