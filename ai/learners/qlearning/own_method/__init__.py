"""An exploration method from a file that the user names."""
