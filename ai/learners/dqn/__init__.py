"""The Snake paper's learner."""
