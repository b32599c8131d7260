"""Everything that learns, and what measures it."""
