"""What the cores are built from."""
