"""Co-verification: cases that run on a target and on the golden model, and must agree bit for bit."""
