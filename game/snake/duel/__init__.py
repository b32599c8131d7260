"""The duel: several snakes in one maze. Moving, eating and food are the solo game's."""
