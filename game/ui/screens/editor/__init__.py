"""The map editor. `sketch`, `library` and `trials` work without a window."""
