"""What both games are built on: kernels, random streams, batches of games, players and evaluation."""
