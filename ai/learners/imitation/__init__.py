"""Behaviour cloning: a policy that learns to make the moves that people made."""
