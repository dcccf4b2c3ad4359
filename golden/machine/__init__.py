"""What the gateware and the driver must agree on."""
