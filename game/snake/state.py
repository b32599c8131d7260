"""Snake's state."""

from enum import IntEnum
from typing import Annotated, TypeAlias

import numpy as np

from game.core.kernel import Array
from game.core.records import Bool, Int32, record_dtype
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
    TYPED = 3


class Event(IntEnum):
    STEP = 0  # one that neither feeds nor kills
    APPLE = 1
    GOLDEN = 2
    DEATH = 3
    KILL = 4
    WIN = 5


class Ending(IntEnum):
    PLAYING = 0
    WON = 1  # alone, by filling the board
    WALL = 2
    BODY = 3
    OUT_OF_TIME = 4  # alone, by starving; in a duel, by entering the tide
    RIVAL = 5
    HEAD_ON = 6


ACTIONS = len(Action)
DX = np.array([0, -1, 1, 0])  # by action
DY = np.array([-1, 0, 0, 1])
# By heading: the actions that turn left, go straight on and turn right.
TURNS = np.array([[1, 0, 2], [3, 1, 0], [0, 2, 3], [2, 3, 1]], np.int8)
EVENTS = len(Event)
ROWS, COLUMNS = 48, 64  # room for the largest board
SEATS = 4
SOLO = 0  # the seat of a snake that plays alone
MOST_GOLDEN = 32
NEVER = -(2**30)

BySeat: TypeAlias = Annotated[Array, "i4", SEATS]


class State:
    # Set before the game starts
    rules: Rules
    points: Annotated[Array, "i4", EVENTS]  # the score's weights
    reward_weights: Annotated[Array, "f8", EVENTS]
    width: Int32
    height: Int32
    maze: Int32
    seats: Int32
    typed_walls: Annotated[Array, "u8", ROWS]  # a bit for each column
    spawn_x: BySeat  # of a head, in a duel or a typed maze
    spawn_y: BySeat
    spawn_heading: BySeat
    # The game
    turn: Int32  # steps taken
    over: Bool
    is_guess: Bool  # in the copy that a slow player sees, where the rivals' last moves are guessed
    patience: Int32  # the hunger that starves a snake
    open_area: Int32
    cleared: Int32  # the highest number in `laid` that is no longer a body
    # The snakes
    x: BySeat  # the head
    y: BySeat
    heading: BySeat
    length: BySeat
    hunger: BySeat  # steps since it ate
    score: BySeat
    ending: Annotated[Array, "i1", SEATS]
    killers: Annotated[Array, "i1", SEATS]  # a bit for each rival that it died against
    # The step just taken
    events: Annotated[Array, "i1", (SEATS, EVENTS)]
    reward: Annotated[Array, "f8", SEATS]
    # A duel's tide. A shore is how many columns, or rows, are under water at each side.
    floods: Int32  # so far
    flood_turn: Int32  # the next comes after this turn's moves
    shore_x: Int32
    shore_y: Int32
    next_shore_x: Int32
    next_shore_y: Int32
    # Food
    apples: Int32
    goldens: Int32
    golden_x: Annotated[Array, "i1", MOST_GOLDEN]
    golden_y: Annotated[Array, "i1", MOST_GOLDEN]
    golden_born: Annotated[Array, "i4", MOST_GOLDEN]
    # The board, by y and x. A head numbers each tile that it enters, so a body runs from `cleared` + 1 at its tail.
    laid: Annotated[Array, "i4", (ROWS, COLUMNS)]
    tile: Annotated[Array, "i1", (ROWS, COLUMNS)]  # water is wall
    owner: Annotated[Array, "i1", (ROWS, COLUMNS)]  # in a duel, the seat that last entered it


STATE = record_dtype(State)
