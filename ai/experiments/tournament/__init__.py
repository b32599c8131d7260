"""Ranks players, from two shipped bots to a whole class's entries. docs/contests.md gives the method."""
