"""Widgets, charts and the theme. Nothing here knows a game."""
