"""The paper's experience memory."""

import numpy as np

from game.core.kernel import Array
from game.snake.encodings.paper import TOP_TILE

BYTES = 48_000_000  # a quarter of a million steps at 12×8; past it the oldest go first


def decode(tiles: Array) -> Array:
    """A stored state as the network's inputs."""
    return tiles / np.float32(TOP_TILE)


class ReplayBuffer:
    """Transitions (s, a, r, s′, done), with each tile of a state in one byte."""

    def __init__(self, tiles: int) -> None:
        self.dtype = np.dtype(
            [
                ("state", np.uint8, tiles),
                ("next_state", np.uint8, tiles),
                ("action", np.int8),
                ("done", np.bool_),
                ("reward", np.float32),
            ]
        )
        self.transitions = np.zeros(BYTES // self.dtype.itemsize, self.dtype)
        self.added = 0

    def __len__(self) -> int:
        return min(self.added, len(self.transitions))

    def add(self, state: Array, action: Array, reward: Array, next_state: Array, done: Array) -> None:
        new = np.empty(len(action), self.dtype)
        new["state"] = np.rint(state * TOP_TILE)
        new["next_state"] = np.rint(next_state * TOP_TILE)
        new["action"] = action
        new["reward"] = reward
        new["done"] = done
        self.transitions[(self.added + np.arange(len(new))) % len(self.transitions)] = new
        self.added += len(new)

    def sample(self, count: int, random: np.random.Generator) -> Array:
        return self.transitions[random.integers(len(self), size=count)]

    def clear(self) -> None:
        self.added = 0
