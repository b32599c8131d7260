"""Sweeps, the papers' studies, and tournaments."""
