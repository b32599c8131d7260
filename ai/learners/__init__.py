"""The learners: each is one config and one loop that yields progress."""
