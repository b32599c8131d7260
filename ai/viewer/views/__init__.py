"""The views of the Watch screen, and the parts that they share."""
