"""The screens for play, baselines and settings."""
