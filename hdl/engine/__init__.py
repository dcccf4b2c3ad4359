"""The run-time programmable thinning engine, from its memory up to its choice of K."""
