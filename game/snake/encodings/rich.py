"""The richer encoding: maps centred on the head and turned so that it faces up, and a look beyond each move.

Nothing in it depends on the board's size, so one network plays every board. The outputs turn left, go straight on
and turn right.
"""

import functools

import numpy as np

from game.core.encoding import Channel, Encoding
from game.core.kernel import Array, Record, inner_kernel, kernel
from game.snake.lookahead.pathfinding import FAR, SURVEY, look_beyond
from game.snake.rules import countdown, kills
from game.snake.settings import Snake
from game.snake.state import DX, DY, TURNS, Tile

RADIUS = 4
SIDE = 2 * RADIUS + 1
MAPS = ("solid", "clearing", "food")
SOLID, CLEARING, FOOD = range(len(MAPS))
OUTPUTS = ("left", "ahead", "right")
OUTLOOK = ("free", "tail", "slack", "room", "fits", "apple", "golden", "nearest")
FREE, TAIL, SLACK, ROOM, FITS, APPLE, GOLDEN, NEAREST = range(len(OUTLOOK))
STATUS = ("fill", "space", "hunger", "food")
_ALL_MAPS, _MOVES, _COLUMNS = len(MAPS), len(OUTPUTS), len(OUTLOOK)
_MAP_VALUES = _ALL_MAPS * SIDE * SIDE
_STATUS_START = _MAP_VALUES + _MOVES * _COLUMNS


@inner_kernel
def nearness(steps: int) -> float:
    return 0.0 if steps == FAR else 4 / (3 + steps)


@inner_kernel
def draw_maps(state: Record, maps: Array) -> None:
    ahead_x, ahead_y = DX[state.heading], DY[state.heading]
    for row in range(SIDE):
        for column in range(SIDE):
            ahead, right = RADIUS - row, column - RADIUS
            x, y = state.x + ahead * ahead_x - right * ahead_y, state.y + ahead * ahead_y + right * ahead_x
            if not (0 <= x < state.width and 0 <= y < state.height) or state.tile[y, x] == Tile.WALL:
                maps[SOLID, row, column] = 1
            elif countdown(state, x, y) > 0:
                maps[SOLID, row, column], maps[CLEARING, row, column] = 1, nearness(countdown(state, x, y))
            elif state.tile[y, x] != Tile.EMPTY:
                maps[FOOD, row, column] = 1 if state.tile[y, x] == Tile.GOLDEN else 0.6


@inner_kernel
def draw_outlook(state: Record, survey: Record, outlook: Array) -> None:
    for output in range(_MOVES):
        action = TURNS[state.heading, output]
        if kills(state, state.x + DX[action], state.y + DY[action]):
            continue
        look_beyond(survey, state, action)
        outlook[output, FREE], outlook[output, TAIL] = 1, survey.tail < FAR
        outlook[output, SLACK] = 1 - nearness(survey.tail) if survey.tail < FAR else 0
        outlook[output, ROOM] = survey.room / (state.open_area - state.length)
        outlook[output, FITS] = min(survey.room / state.length, 1)
        outlook[output, APPLE], outlook[output, GOLDEN] = nearness(survey.apple), nearness(survey.golden)
    # Far food makes the moves' nearness almost equal, so the best is also marked outright.
    best = 0.0
    for output in range(_MOVES):
        best = max(best, outlook[output, APPLE], outlook[output, GOLDEN])
    for output in range(_MOVES):
        outlook[output, NEAREST] = 0 < best <= max(outlook[output, APPLE], outlook[output, GOLDEN])


@kernel
def _fill(states: Array, games: Array, seats: Array, observation: Array, action_mask: Array, action_map: Array) -> None:
    survey = np.zeros(1, SURVEY)
    for row, game in enumerate(games):
        state, values = states[game], observation[row]
        for index in range(len(values)):
            values[index] = 0
        draw_maps(state, values[:_MAP_VALUES].reshape(_ALL_MAPS, SIDE, SIDE))
        outlook = values[_MAP_VALUES:_STATUS_START].reshape(_MOVES, _COLUMNS)
        draw_outlook(state, survey[0], outlook)
        space = max(state.open_area - state.length, 1)
        status = (
            state.length / state.open_area,
            1 - nearness(space),
            state.hunger / state.patience,
            state.apples / space,
        )
        for index, value in enumerate(status):
            values[_STATUS_START + index] = value
        cornered = outlook[0, FREE] + outlook[1, FREE] + outlook[2, FREE] == 0
        for output in range(_MOVES):
            action_mask[row, output], action_map[row, output] = (
                cornered or outlook[output, FREE] > 0,
                TURNS[state.heading, output],
            )


def outlooks(observation: Array) -> Array:
    """By row, output and column."""
    return observation[:, _MAP_VALUES:_STATUS_START].reshape(-1, _MOVES, _COLUMNS)


def _tiles(state: Record, seat: int) -> tuple[Array, Array]:
    behind, right = np.mgrid[-RADIUS : RADIUS + 1, -RADIUS : RADIUS + 1]
    ahead_x, ahead_y = DX[state["heading"]], DY[state["heading"]]
    return state["x"] - behind * ahead_x - right * ahead_y, state["y"] - behind * ahead_y + right * ahead_x


@functools.cache
def rich_encoding(settings: Snake) -> Encoding:
    channels = (
        *(Channel(name, (SIDE, SIDE)) for name in MAPS),
        Channel("look-ahead", (len(OUTPUTS), len(OUTLOOK)), columns=OUTLOOK, rows=OUTPUTS),
        Channel("status", (1, len(STATUS)), columns=STATUS),
    )
    return Encoding("rich", channels, len(OUTPUTS), _fill, _tiles)
