"""Boards, and the tool flow that builds for them."""
