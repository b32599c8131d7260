"""The screens for trying things: guided experiments, and rewards and senses."""
