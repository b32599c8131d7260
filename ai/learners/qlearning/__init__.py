"""The Bomberman thesis's learner."""
