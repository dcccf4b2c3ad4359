"""What a board adds to the accelerator: its clock, reset, LEDs, UART and RAM."""
