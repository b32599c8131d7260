"""Each paper's whole experiment, run and reported."""
