"""Hand-written foresight: room, food and the way back to the tail."""
