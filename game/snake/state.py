"""Snake's state."""

from enum import IntEnum
from typing import Annotated

import numpy as np

from game.core.kernel import Array
from game.core.records import Bool, Float, Int8, Int32, record_dtype
from game.snake.rule_sets import Rules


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


class Event(IntEnum):
    STEP = 0  # one that neither feeds nor kills
    APPLE = 1
    GOLDEN = 2
    DEATH = 3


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
EVENTS = len(Event)
ROWS, COLUMNS = 48, 64  # room for the largest board
MOST_GOLDEN = 32
NEVER = -(2**30)


class State:
    # Set before the game starts
    rules: Rules
    points: Annotated[Array, "i4", EVENTS]  # the score's weights
    reward_weights: Annotated[Array, "f8", EVENTS]
    width: Int32
    height: Int32
    maze: Int32
    # The game
    turn: Int32  # steps taken
    over: Bool
    patience: Int32  # the hunger that starves a snake
    open_area: Int32
    # The snake
    x: Int32  # the head
    y: Int32
    heading: Int32
    length: Int32
    head: Int32  # the number in `laid` under the head
    hunger: Int32  # steps since it ate
    score: Int32
    ending: Int8
    # The step just taken
    events: Annotated[Array, "i1", EVENTS]
    reward: Float
    # Food
    apples: Int32
    goldens: Int32
    golden_x: Annotated[Array, "i1", MOST_GOLDEN]
    golden_y: Annotated[Array, "i1", MOST_GOLDEN]
    golden_born: Annotated[Array, "i4", MOST_GOLDEN]
    # The board, by y and x
    tile: Annotated[Array, "i1", (ROWS, COLUMNS)]
    # The head numbers each tile that it enters, so the body is the tiles with the last `length` numbers.
    laid: Annotated[Array, "i4", (ROWS, COLUMNS)]


STATE = record_dtype(State)
