"""Makes an ordinary run of someone else's learner, from what happens in its environments."""
