"""Runs a user's bot file in a process of its own, so that nothing it does can stop a game."""
