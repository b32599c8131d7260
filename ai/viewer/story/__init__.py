"""What is said about a run: its milestones, its curves, and the order in which its snapshots are shown."""
