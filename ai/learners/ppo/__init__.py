"""Proximal policy optimisation, for every game."""
