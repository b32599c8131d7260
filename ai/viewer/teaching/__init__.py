"""Teach it yourself: a bot that learns from a person's games."""
