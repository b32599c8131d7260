"""Hand-written foresight: where bombs will burn, and the ways out."""
