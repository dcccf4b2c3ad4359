"""The golden model: the definition of every bit, in NumPy."""
