"""People, their games, and the baselines made from them."""
