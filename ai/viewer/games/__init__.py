"""Games that a run's snapshots play, apart from how they are drawn."""
