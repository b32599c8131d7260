"""Snake in a maze."""
