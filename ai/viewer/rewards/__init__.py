"""Rewards and senses: what a new run is paid for, and which channels it is fed."""
