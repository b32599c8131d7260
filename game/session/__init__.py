"""One game being played: the match, its replay, steering and the turn loop."""
