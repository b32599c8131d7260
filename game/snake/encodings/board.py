"""What a person sees at a glance, round the head and facing up. Nothing is searched for, and no rule is run ahead.

Nothing in it depends on the board's size, so one network plays every board.
"""

import functools

from game.core.bits import clear
from game.core.encoding import Channel, Encoding
from game.core.kernel import Array, inner_kernel, kernel
from game.snake.encodings import duel_board
from game.snake.encodings.heading import (
    DIRECTIONS,
    OUTPUTS,
    allow_every_turn,
    direction_of,
    food_value,
    nearness,
    offset_of,
    squashed,
    window_tiles,
)
from game.snake.rules import countdown
from game.snake.settings import Snake
from game.snake.state import ACTIONS, DX, DY, SOLO, State, Tile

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
def draw_body_tile(state: State, x: int, y: int, cell: Array) -> None:
    """`cell` has a place for each map."""
    cell[NEAR_TAIL] = nearness(countdown(state, x, y))
    for way in range(ACTIONS):
        if state.laid[y + DY[way], x + DX[way]] == state.laid[y, x] + 1:
            ahead, right = offset_of(state, SOLO, state.x[SOLO] + DX[way], state.y[SOLO] + DY[way])
            if ahead:
                cell[RUNS_AHEAD if ahead > 0 else RUNS_BACK] = 1
            else:
                cell[RUNS_RIGHT if right > 0 else RUNS_LEFT] = 1


@inner_kernel
def draw_maps(state: State, maps: Array) -> None:
    for y in range(max(state.y[SOLO] - RADIUS, 1), min(state.y[SOLO] + RADIUS + 1, state.height - 1)):
        for x in range(max(state.x[SOLO] - RADIUS, 1), min(state.x[SOLO] + RADIUS + 1, state.width - 1)):
            ahead, right = offset_of(state, SOLO, x, y)
            cell = maps[:, RADIUS - ahead, RADIUS + right]
            tile = state.tile[y, x]
            if countdown(state, x, y) > 0:
                draw_body_tile(state, x, y, cell)
            elif tile != Tile.WALL:
                cell[FREE] = 1
                cell[FOOD] = food_value(tile) if tile != Tile.EMPTY else 0.0


@inner_kernel
def draw_whole_board(state: State, around: Array, status: Array) -> None:
    """What lies in each direction, however far, and a few counts."""
    space = max(state.open_area - state.length[SOLO], 1)
    for y in range(1, state.height - 1):
        for x in range(1, state.width - 1):
            ahead, right = offset_of(state, SOLO, x, y)
            direction = direction_of(ahead, right)
            tile = state.tile[y, x]
            left = countdown(state, x, y)
            if left == 1:
                around[HAS_TAIL, direction] = 1
                status[TAIL_AHEAD] = squashed(ahead)
                status[TAIL_RIGHT] = squashed(right)
            elif left <= 0 and tile != Tile.WALL:
                around[SHARE_FREE, direction] += 1
                if tile != Tile.EMPTY:
                    appeal = food_value(tile) * nearness(abs(ahead) + abs(right))
                    around[NEAREST_FOOD, direction] = max(around[NEAREST_FOOD, direction], appeal)
    for direction in range(_DIRECTIONS):
        around[SHARE_FREE, direction] /= space
    status[FILL] = state.length[SOLO] / state.open_area
    status[SPACE] = nearness(space)
    status[HUNGER] = state.hunger[SOLO] / state.patience
    status[LENGTH] = state.length[SOLO] / (state.length[SOLO] + 50)


@kernel
def _fill(states: Array, games: Array, seats: Array, inputs: Array, action_mask: Array, action_map: Array) -> None:
    for row, game in enumerate(games):
        state = states[game]
        values = inputs[row]
        clear(values)
        draw_maps(state, values[:_MAP_VALUES].reshape(_MAPS, SIDE, SIDE))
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
