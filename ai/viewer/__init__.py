"""The training screens: the only part of `ai` that draws."""
