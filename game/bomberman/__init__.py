"""Bomberman under the `thesis` and `arcade` rules."""
