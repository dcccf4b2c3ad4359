"""Context-Dependent Thinning beside the other schemes, on the same tasks and storage."""
