"""Snake's states as inputs for a network."""
