"""Search: overlaps with a transposed item memory, their scores, and the best of them."""
