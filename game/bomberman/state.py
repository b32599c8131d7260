"""Bomberman's state."""

from enum import IntEnum
from typing import Annotated, TypeAlias

import numpy as np

from game.bomberman import layouts
from game.bomberman.arenas import LARGEST
from game.bomberman.rule_sets import Rules
from game.core.kernel import Array
from game.core.records import Bool, Int8, Int32, record_dtype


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


class Event(IntEnum):
    TURN = 0  # a turn begun alive
    BLOCKED = 1  # a move into something
    CRATE = 2
    ITEM = 3
    KILL = 4
    DEATH = 5
    WIN = 6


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
EVENTS = len(Event)
ROWS, COLUMNS = layouts.ROWS, layouts.COLUMNS
TRAIL = 16  # turns for which players' places are kept

Grid: TypeAlias = Annotated[Array, "i1", (ROWS, COLUMNS)]  # by y and x
BySeat: TypeAlias = Annotated[Array, "i1", SEATS]
ByBomb: TypeAlias = Annotated[Array, "i1", LARGEST.width * LARGEST.height]


class State:
    # Set before the game starts
    rules: Rules
    points: Annotated[Array, "i4", EVENTS]  # the score's weights
    reward_weights: Annotated[Array, "f8", EVENTS]
    layout: Grid  # as `layouts.SYMBOLS` numbers them
    closing_order: Grid  # how many falls of walls come before the cell's own; negative if it stays open
    # The board
    tile: Grid
    item: Grid
    # Bombs, by cell
    fuse: Grid  # turns until it goes off; 0 where there is no bomb
    owners: Grid  # a bit for each seat
    blast: Grid  # how far it reaches
    slide: Grid  # the move that a kicked bomb is making
    # Fire
    fire: Grid  # turns that it kills for, the one just played included
    lit_by: Grid  # the owners of the bombs that made it
    burning: Int8  # the most fire on any cell
    # The bombs again, oldest first
    bombs: Int32
    bomb_x: ByBomb
    bomb_y: ByBomb
    # The game
    seats: Int8
    width: Int8
    height: Int8
    turn: Int32  # turns played
    over: Bool
    # Players
    x: BySeat
    y: BySeat
    start_x: BySeat
    start_y: BySeat
    corner: BySeat  # the quarter that it started in: bit 0 bottom, bit 1 right
    alive: BySeat
    ending: BySeat
    killers: BySeat  # a bit for each owner of the fire that it died in; 0 if it lives, or died otherwise
    stock: BySeat  # bombs that it may have down at once
    reach: BySeat
    kick: BySeat
    score: Annotated[Array, "i4", SEATS]
    scored_at: Annotated[Array, "i4", SEATS]  # the last turn in which its score changed
    # What each did lately, which a player with a reaction time has not yet taken in
    trail: Annotated[Array, "i2", (TRAIL, SEATS)]  # y × COLUMNS + x at the start of a turn, by that turn modulo TRAIL
    kicked_at: Annotated[Array, "i4", SEATS]  # the turn of its last kick
    kick_move: BySeat  # 0 until it has kicked
    kick_x: BySeat  # where the bomb was
    kick_y: BySeat
    unseen_turns: Int8  # of the rivals' doings that this copy leaves out; 0 in a real game
    # The turn just played
    events: Annotated[Array, "i1", (SEATS, EVENTS)]
    reward: Annotated[Array, "f8", SEATS]


STATE = record_dtype(State)
