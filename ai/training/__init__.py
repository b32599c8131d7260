"""A run: its plan, its folder, and the loop around its learner."""
