"""The boards that thinwire knows. Each file defines one, as `BOARD`, and is named after it."""
