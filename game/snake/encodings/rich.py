"""The aided encoding: maps round the head, and what a search finds beyond each move.

Nothing in it depends on the board's size, so one network plays every board.
"""

import functools

import numpy as np

from game.core.bits import clear
from game.core.encoding import Channel, Encoding
from game.core.kernel import Array, inner_kernel, kernel
from game.snake.encodings import duel_rich
from game.snake.encodings.heading import OUTPUTS, food_value, nearness, on_board, tile_at, window_tiles
from game.snake.encodings.moves import FEATURES, draw_features, set_outputs
from game.snake.lookahead.pathfinding import SURVEY
from game.snake.rules import countdown
from game.snake.settings import Snake
from game.snake.state import SOLO, State, Tile

RADIUS = 4
SIDE = 2 * RADIUS + 1
MAPS = {
    "solid": "Walls and its own body: all that kills.",
    "clearing": "Its body: the brighter, the sooner that tile is free again.",
    "food": "Apples. Golden ones are brighter.",
}
SOLID, CLEARING, FOOD = range(len(MAPS))
STATUS = ("fill", "space", "hunger", "food")
_ALL_MAPS, _MOVES, _COLUMNS = len(MAPS), len(OUTPUTS), len(FEATURES)
_MAP_VALUES = _ALL_MAPS * SIDE * SIDE
_STATUS_START = _MAP_VALUES + _MOVES * _COLUMNS


@inner_kernel
def draw_maps(state: State, maps: Array) -> None:
    for row in range(SIDE):
        for column in range(SIDE):
            x, y = tile_at(state, SOLO, RADIUS - row, column - RADIUS)
            if not on_board(state, x, y) or state.tile[y, x] == Tile.WALL:
                maps[SOLID, row, column] = 1
            elif countdown(state, x, y) > 0:
                maps[SOLID, row, column] = 1
                maps[CLEARING, row, column] = nearness(countdown(state, x, y))
            elif state.tile[y, x] != Tile.EMPTY:
                maps[FOOD, row, column] = food_value(state.tile[y, x])


@kernel
def _fill(states: Array, games: Array, seats: Array, inputs: Array, action_mask: Array, action_map: Array) -> None:
    survey = np.zeros(1, SURVEY)
    for row, game in enumerate(games):
        state = states[game]
        values = inputs[row]
        clear(values)
        draw_maps(state, values[:_MAP_VALUES].reshape(_ALL_MAPS, SIDE, SIDE))
        features = values[_MAP_VALUES:_STATUS_START].reshape(_MOVES, _COLUMNS)
        draw_features(state, SOLO, survey[0], features)
        space = max(state.open_area - state.length[SOLO], 1)
        status = (
            state.length[SOLO] / state.open_area,
            1 - nearness(space),
            state.hunger[SOLO] / state.patience,
            state.apples / space,
        )
        for index, value in enumerate(status):
            values[_STATUS_START + index] = value
        set_outputs(state, SOLO, features, action_mask[row], action_map[row])


def move_features(inputs: Array) -> Array:
    """By row, output and column."""
    return inputs[:, _MAP_VALUES:_STATUS_START].reshape(-1, _MOVES, _COLUMNS)


@functools.cache
def encoding(settings: Snake) -> Encoding:
    if settings.has_opponents:
        return duel_rich.ENCODING
    about_search = "Hand-written help: the room, the food and the way to its tail that a search finds beyond each move."
    channels = (
        *(Channel(name, (SIDE, SIDE), about) for name, about in MAPS.items()),
        Channel("look-ahead", (len(OUTPUTS), len(FEATURES)), about_search, columns=FEATURES, rows=OUTPUTS),
        Channel(
            "status",
            (1, len(STATUS)),
            "How full the board is, how hungry it is, and how much food there is.",
            columns=STATUS,
        ),
    )
    return Encoding(
        "rich", channels, len(OUTPUTS), _fill, functools.partial(window_tiles, RADIUS), aids=("look-ahead",)
    )
