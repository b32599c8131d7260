"""Trains arms over seeds, keeps their results, and reports on them."""
