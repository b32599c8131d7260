"""What a person sees at a glance, round the head and facing up. Nothing is searched for, and no rule is run ahead.

Nothing in it depends on the board's size, so one network plays every board.
"""

import functools

import numpy as np

from game.core.bits import clear, lowest_bit, without_lowest_bit
from game.core.encoding import Channel, Encoding
from game.core.kernel import Array, in_place_kernel, inner_kernel
from game.snake.encodings import duel_board
from game.snake.encodings.heading import (
    DIRECTIONS,
    OUTPUTS,
    allow_every_turn,
    direction_of,
    nearness,
    offset_of,
    squashed,
    window_tiles,
)
from game.snake.encodings.window import Window, draw_ground, place, window_round
from game.snake.rules import countdown
from game.snake.settings import Snake
from game.snake.state import ACTIONS, DX, DY, SOLO, TURNS, State, Tile

RADIUS = 5
SIDE = 2 * RADIUS + 1
MAPS = {
    "free": "Tiles that it can enter.",
    "food": "Apples. Golden ones are brighter.",
    "near tail": "Its body: the brighter, the nearer the tail, and so the sooner that tile is free.",
    "body ahead": "Where its body runs ahead, going from the tail to the head.",
    "body left": "Where its body runs to the left, going from the tail to the head.",
    "body right": "Where its body runs to the right, going from the tail to the head.",
    "body back": "Where its body runs backwards, going from the tail to the head.",
}
FREE, FOOD, NEAR_TAIL, RUNS_AHEAD, RUNS_LEFT, RUNS_RIGHT, RUNS_BACK = range(len(MAPS))
AROUND = ("food", "free", "tail")
NEAREST_FOOD, SHARE_FREE, HAS_TAIL = range(len(AROUND))
STATUS = ("tail ↑", "tail →", "fill", "space", "hunger", "length")
TAIL_AHEAD, TAIL_RIGHT, FILL, SPACE, HUNGER, LENGTH = range(len(STATUS))
_MAPS, _DIRECTIONS, _AROUND = len(MAPS), len(DIRECTIONS), len(AROUND)
_MAP_VALUES = _MAPS * SIDE * SIDE
_STATUS_START = _MAP_VALUES + _AROUND * _DIRECTIONS


@inner_kernel
def runs(state: State, x: int, y: int, way: int) -> bool:
    """Whether the body goes on that way from this tile, towards the head."""
    return bool(state.laid[y + DY[way], x + DX[way]] == state.laid[y, x] + 1)


@inner_kernel
def draw_body_tile(state: State, window: Window, x: int, y: int, maps: Array) -> None:
    maps[place(window, NEAR_TAIL, x, y)] = nearness(countdown(state, x, y))
    turns = TURNS[state.heading[SOLO]]
    left, ahead, right = turns[0], turns[1], turns[2]
    back = ACTIONS - 1 - ahead
    maps[place(window, RUNS_AHEAD, x, y)] = runs(state, x, y, ahead)
    maps[place(window, RUNS_LEFT, x, y)] = runs(state, x, y, left)
    maps[place(window, RUNS_RIGHT, x, y)] = runs(state, x, y, right)
    maps[place(window, RUNS_BACK, x, y)] = runs(state, x, y, back)


@inner_kernel
def draw_maps(state: State, maps: Array) -> None:
    window = window_round(state, SOLO, RADIUS)
    for y in range(window.top, window.bottom):
        bodies = draw_ground(state, window, y, maps)
        while bodies:
            draw_body_tile(state, window, lowest_bit(bodies), y, maps)
            bodies = without_lowest_bit(bodies)


@inner_kernel
def draw_stretch(state: State, y: int, start: int, stop: int, around: Array, status: Array) -> None:
    """Adds up a part of a row that all lies in one direction. Its loop has no branch, so that it vectorises."""
    laid, tiles = state.laid[y], state.tile[y]
    cleared = state.cleared
    free = tail_x = 0
    for x in range(np.uint64(start), np.uint64(stop)):
        free += (laid[x] <= cleared) & (tiles[x] != Tile.WALL)
        tail_x += (laid[x] == cleared + 1) * np.int64(x)
    ahead, right = offset_of(state, SOLO, tail_x or start, y)
    around[SHARE_FREE, direction_of(ahead, right)] += free
    if tail_x:
        around[HAS_TAIL, direction_of(ahead, right)] = 1
        status[TAIL_AHEAD] = squashed(ahead)
        status[TAIL_RIGHT] = squashed(right)


@inner_kernel
def draw_whole_board(state: State, around: Array, status: Array) -> None:
    """What lies in each direction, however far, and a few counts."""
    space = max(state.open_area - state.length[SOLO], 1)
    head_x = state.x[SOLO]
    for y in range(1, state.height - 1):
        draw_stretch(state, y, 1, head_x, around, status)
        draw_stretch(state, y, head_x, head_x + 1, around, status)
        draw_stretch(state, y, head_x + 1, state.width - 1, around, status)
    duel_board.mark_food(state, SOLO, around[NEAREST_FOOD])
    for direction in range(_DIRECTIONS):
        around[SHARE_FREE, direction] /= space
    status[FILL] = state.length[SOLO] / state.open_area
    status[SPACE] = nearness(space)
    status[HUNGER] = state.hunger[SOLO] / state.patience
    status[LENGTH] = state.length[SOLO] / (state.length[SOLO] + 50)


@in_place_kernel
def _fill(states: Array, games: Array, seats: Array, inputs: Array, action_mask: Array, action_map: Array) -> None:
    for row, game in enumerate(games):
        state = states[game]
        values = inputs[row]
        clear(values)
        draw_maps(state, values[:_MAP_VALUES])
        around = values[_MAP_VALUES:_STATUS_START].reshape(_AROUND, _DIRECTIONS)
        draw_whole_board(state, around, values[_STATUS_START:])
        allow_every_turn(state, SOLO, action_mask[row], action_map[row])


@functools.cache
def encoding(settings: Snake) -> Encoding:
    if settings.has_opponents:
        return duel_board.ENCODING
    about_around = (
        "In each direction, however far: how near food is, the share of the free tiles, and whether its tail is."
    )
    about_status = "The way to its tail, how full the board is, how hungry it is and how long."
    channels = (
        *(Channel(name, (SIDE, SIDE), about) for name, about in MAPS.items()),
        Channel("around", (len(AROUND), len(DIRECTIONS)), about_around, columns=DIRECTIONS, rows=AROUND),
        Channel("status", (1, len(STATUS)), about_status, signed=True, columns=STATUS),
    )
    return Encoding("board", channels, len(OUTPUTS), _fill, functools.partial(window_tiles, RADIUS), sparse=True)
