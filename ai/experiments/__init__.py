"""Studies and tournaments."""
