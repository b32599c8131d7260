"""Snake's state, and the numbers in its rules."""

from enum import IntEnum

import numpy as np


class Action(IntEnum):
    UP = 0
    LEFT = 1
    RIGHT = 2
    DOWN = 3


class Tile(IntEnum):
    """The paper's levels in its matrix. The state's own tiles use the first four."""

    EMPTY = 0
    WALL = 1
    APPLE = 2
    GOLDEN = 3
    TAIL = 4
    BODY = 5
    HEAD = 6


class Maze(IntEnum):
    NONE = 0
    PAPER = 1
    DENSE = 2


class Ending(IntEnum):
    PLAYING = 0
    FILLED = 1
    WALL = 2
    BODY = 3
    STARVED = 4


ACTIONS = len(Action)
DX = np.array([0, -1, 1, 0])  # by action
DY = np.array([-1, 0, 0, 1])
# By heading: the actions that turn left, go straight on and turn right.
TURNS = np.array([[1, 0, 2], [3, 1, 0], [0, 2, 3], [2, 3, 1]], np.int8)
APPLE_SCORE, GOLDEN_SCORE, DEATH_REWARD = 1, 5, -5
ROWS, COLUMNS = 48, 64  # room for the largest board
MOST_GOLDEN = 32
NEVER = -(2**30)

STATE = np.dtype(
    [
        ("width", np.int32),
        ("height", np.int32),
        ("maze", np.int32),
        ("step_reward", np.float64),
        ("turn", np.int32),  # steps taken
        ("over", np.bool_),
        ("ending", np.int8),
        ("score", np.int32),
        ("reward", np.float64),  # for the step just taken
        ("x", np.int32),  # the head
        ("y", np.int32),
        ("heading", np.int32),
        ("length", np.int32),
        ("head", np.int32),  # the number in `laid` under the head
        ("hunger", np.int32),  # steps since it ate
        ("patience", np.int32),  # the hunger that starves it
        ("open_area", np.int32),
        ("apples", np.int32),
        ("goldens", np.int32),
        ("golden_x", np.int8, MOST_GOLDEN),
        ("golden_y", np.int8, MOST_GOLDEN),
        ("golden_born", np.int32, MOST_GOLDEN),
        ("tile", np.int8, (ROWS, COLUMNS)),
        # The head numbers each tile that it enters, so the body is the tiles with the last `length` numbers.
        ("laid", np.int32, (ROWS, COLUMNS)),
    ],
    align=True,
)
