"""Makes `assets/noise.npy`, the field of simplex noise that every maze is cut from.

Seeding the noise for each game would cost far more than the game. Keeping the field as a file also keeps old replays
right whatever a later version of the noise library does. Run `python -m game.snake.noise` to make it again.
"""

from typing import Any

import numpy as np
import opensimplex

from game.storage.folders import ASSETS

SIDE = 512
FREQUENCY = 0.9  # makes walls nearly uncorrelated, as on the paper's boards


def make_field() -> np.ndarray[Any, np.dtype[np.uint8]]:
    """Each cell's rank in the noise, from 0 to 255, so that a threshold is a share of the cells."""
    steps = np.arange(SIDE) * FREQUENCY
    noise = opensimplex.OpenSimplex(seed=2018).noise2array(steps, steps)
    ranks = noise.ravel().argsort(kind="stable").argsort()
    return (ranks * 256 // ranks.size).astype(np.uint8).reshape(SIDE, SIDE)


if __name__ == "__main__":
    np.save(ASSETS / "noise.npy", make_field())
