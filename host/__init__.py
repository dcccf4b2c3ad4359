"""Context-Dependent Thinning of sparse binary hypervectors, in gateware and in NumPy."""
