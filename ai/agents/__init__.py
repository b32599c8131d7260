"""Networks as players, their files, users' own bots, and finding a player by name."""
