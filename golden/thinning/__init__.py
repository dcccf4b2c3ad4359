"""Context-Dependent Thinning: which shifts, how many, and the procedures that apply them."""
