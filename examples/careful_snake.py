"""A hand-coded Snake bot: it heads for the nearest food, by any move that does not kill it at once.

fusefang eval snake --player examples/careful_snake.py
fusefang play snake --players human examples/careful_snake.py
"""

import numpy as np

GAME = "snake"
EMPTY, WALL, APPLE, GOLDEN, TAIL, BODY, HEAD = range(7)
STEPS = np.array([(-1, 0), (0, -1), (0, 1), (1, 0)])  # up, left, right, down, as (row, column)


def act(observation: np.ndarray) -> int:
    tiles = np.rint(observation * 6)
    food = np.argwhere((tiles == APPLE) | (tiles == GOLDEN))
    targets = np.argwhere(tiles == HEAD)[0] + STEPS

    def cost(target: np.ndarray) -> int:
        if tiles[tuple(target)] in (WALL, TAIL, BODY):
            return 10_000
        return np.abs(food - target).sum(axis=1).min(initial=1000)

    return min(range(4), key=lambda action: cost(targets[action]))
