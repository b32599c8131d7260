"""Guided experiments: a question, a race of two runs, and the answer that they give."""
