"""Everything needed to play. Imports neither `ai` nor torch."""
