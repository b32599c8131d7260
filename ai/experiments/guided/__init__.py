"""Guided experiments: a question, two runs, and an answer in plain words."""
