"""Bomberman's state, and the numbers in its rules."""

from enum import IntEnum

import numpy as np


class Action(IntEnum):
    WAIT = 0
    LEFT = 1
    UP = 2
    DOWN = 3
    RIGHT = 4
    BOMB = 5


class Tile(IntEnum):
    FLOOR = 0
    CRATE = 1
    WALL = 2


class Item(IntEnum):
    NONE = 0
    BOMB = 1
    REACH = 2
    KICK = 3


class Ending(IntEnum):
    PLAYING = 0
    WON = 1
    OWN_BOMB = 2
    OTHERS_BOMB = 3
    SUDDEN_DEATH = 4
    TIME_UP = 5


ACTIONS = len(Action)
WAIT, BOMB = Action.WAIT.value, Action.BOMB.value  # as plain numbers, by which kernels can index and shift
MOVES = (1, 2, 3, 4)
DX = np.array([0, -1, 0, 0, 1, 0])  # by action
DY = np.array([0, 0, -1, 1, 0, 0])
SEATS = 4
TURN_LIMIT = 1000
KILL_POINTS = 100

THESIS_SIDE = 7
THESIS_FUSE = 5  # a bomb placed in turn t goes off after the moves of turn t + 5
THESIS_SUDDEN_DEATH = 150
THESIS_CRATE_POINTS, THESIS_DEATH_POINTS, TURN_POINTS, BLOCKED_POINTS = 30, -300, -1, -2

ARCADE_WIDTH, ARCADE_HEIGHT = 13, 11
ARCADE_FUSE = 15
ARCADE_FIRE = 3  # turns that a blast kills for, its own included
ARCADE_SUDDEN_DEATH = 675  # 90 seconds
CLOSING_PACE = 8  # turns from one fall of walls to the next
CLOSING_RINGS = 4  # which leaves the middle 5×3
ARCADE_BELL = 900  # two minutes: the walls then take all but the leader on points
CRATE_CHANCE, DROP_CHANCE = 0.75, 0.4
MOST_BOMBS, MOST_REACH = 5, 6
ARCADE_CRATE_POINTS, ARCADE_DEATH_POINTS, ITEM_POINTS, WIN_POINTS = 5, -200, 10, 200

ROWS, COLUMNS = ARCADE_HEIGHT, 16  # room for the largest board; what lies beyond the board is wall
_GRID = (ROWS, COLUMNS)
_CELLS = ARCADE_WIDTH * ARCADE_HEIGHT

STATE = np.dtype(
    [
        ("arcade", np.bool_),
        ("seats", np.int8),
        ("width", np.int8),
        ("height", np.int8),
        ("turn", np.int32),  # turns played
        ("tile", np.int8, _GRID),
        ("item", np.int8, _GRID),
        # Bombs, by cell
        ("fuse", np.int8, _GRID),  # turns until it goes off; 0 where there is no bomb
        ("owners", np.int8, _GRID),  # a bit for each seat
        ("blast", np.int8, _GRID),  # how far it reaches
        ("slide", np.int8, _GRID),  # the move that a kicked bomb is making
        # Fire
        ("fire", np.int8, _GRID),  # turns that it kills for, the one just played included
        ("lit_by", np.int8, _GRID),  # the owners of the bombs that made it
        ("burning", np.int8),  # the most fire on any cell
        ("over", np.bool_),
        # The bombs again, oldest first
        ("bombs", np.int32),
        ("bomb_x", np.int8, _CELLS),
        ("bomb_y", np.int8, _CELLS),
        # Players
        ("x", np.int8, SEATS),
        ("y", np.int8, SEATS),
        ("corner", np.int8, SEATS),  # where it started: bit 0 bottom, bit 1 right
        ("alive", np.int8, SEATS),
        ("ending", np.int8, SEATS),
        ("score", np.int32, SEATS),
        ("reward", np.int32, SEATS),  # points in the turn just played
        ("scored_at", np.int32, SEATS),  # the last turn in which its score changed
        ("stock", np.int8, SEATS),  # bombs that it may have down at once
        ("reach", np.int8, SEATS),
        ("kick", np.int8, SEATS),
    ],
    align=True,
)
