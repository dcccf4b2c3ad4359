"""The schemes that section 9.1 compares, behind one interface."""
