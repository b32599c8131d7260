"""The richer encoding: 7×7 maps, and what a short look ahead says of each action.

The maps show the whole of the thesis's board, and the part of the arcade's around the player. They are mirrored like
the thesis's, and all is made only from what a player can see.
"""

import functools

import numpy as np

from game.bomberman.bombs import on_board
from game.bomberman.encodings.paper import MIRRORED, danger, mirrored
from game.bomberman.lookahead.action_features import OUTLOOK, apart, look_ahead, workspace
from game.bomberman.lookahead.forecast import burns_in, urgency
from game.bomberman.rules import bombs_in_hand
from game.bomberman.settings import Bomberman
from game.bomberman.state import ACTIONS, ARCADE_SUDDEN_DEATH, MOST_BOMBS, MOST_REACH, THESIS_SUDDEN_DEATH, WAIT, Tile
from game.core.encoding import Channel, Encoding
from game.core.kernel import Array, Record, inner_kernel, kernel

RADIUS = 3
SIDE = 2 * RADIUS + 1
MAPS = ("walls", "crates", "rivals", "bombs", "blast", "items")
WALLS, CRATES, RIVALS, BOMBS, BLAST, ITEMS = range(len(MAPS))
STATUS = ("x", "y", "rival x", "rival y", "rivals", "time", "in hand", "reach", "lead", "armed")
MAP_VALUES, _COLUMNS, _ALL_MAPS = len(MAPS) * SIDE * SIDE, len(OUTLOOK), len(MAPS)
STATUS_START = MAP_VALUES + ACTIONS * _COLUMNS


@inner_kernel
def draw_maps(state: Record, seat: int, forecast: Record, maps: Array) -> None:
    corner = state.corner[seat]
    flip_x, flip_y = -1 if corner >> 1 else 1, -1 if corner & 1 else 1
    middle_x, middle_y = state.x[seat] if state.arcade else RADIUS, state.y[seat] if state.arcade else RADIUS
    for row in range(SIDE):
        for column in range(SIDE):
            x, y = middle_x + (column - RADIUS) * flip_x, middle_y + (row - RADIUS) * flip_y
            if not on_board(state, x, y) or state.tile[y, x] == Tile.WALL:
                maps[WALLS, row, column] = 1
                continue
            maps[CRATES, row, column] = state.tile[y, x] == Tile.CRATE
            maps[ITEMS, row, column] = state.item[y, x] > 0
            maps[BLAST, row, column] = urgency(state, burns_in(forecast, x, y))
            if state.fuse[y, x]:
                timer = danger(state, seat, x, y)
                maps[BOMBS, row, column] = (timer + (1 if timer >= 0 else -1)) / 2
    for other in range(state.seats):
        column = (state.x[other] - middle_x) * flip_x + RADIUS
        row = (state.y[other] - middle_y) * flip_y + RADIUS
        if other != seat and state.alive[other] and 0 <= column < SIDE and 0 <= row < SIDE:
            maps[RIVALS, row, column] = 1
        elif other == seat and not state.arcade:
            maps[ITEMS, row, column] = 1  # with no items to show, this map shows the player


@inner_kernel
def draw_status(state: Record, seat: int, status: Array) -> None:
    nearest, rivals, lead = seat, 0, 10_000
    for other in range(state.seats):
        if other != seat and state.alive[other]:
            rivals, lead = rivals + 1, min(lead, state.score[seat] - state.score[other])
            if nearest == seat or apart(state, seat, other) < apart(state, seat, nearest):
                nearest = other
    x, y = mirrored(state, seat, state.x[seat], state.y[seat])
    rival_x, rival_y = mirrored(state, seat, state.x[nearest], state.y[nearest])
    width, height = state.width - 1, state.height - 1
    clock = state.turn / (ARCADE_SUDDEN_DEATH if state.arcade else THESIS_SUDDEN_DEATH)
    values = (
        2 * x / width - 1, 2 * y / height - 1, (rival_x - x) / width, (rival_y - y) / height, rivals / 3,
        min(clock, 2.0) / 2, bombs_in_hand(state, seat) / MOST_BOMBS, state.reach[seat] / MOST_REACH,
        state.arcade * lead / (abs(lead) + 30), bombs_in_hand(state, nearest) / MOST_BOMBS,
    )  # fmt: skip
    for index, value in enumerate(values):
        status[index] = value


@kernel
def _fill(states: Array, games: Array, seats: Array, observation: Array, action_mask: Array, action_map: Array) -> None:
    forecasts, by_action = workspace()
    for row in range(len(games)):
        state, seat, values = states[games[row]], seats[row], observation[row]
        for index in range(len(values)):
            values[index] = 0
        ways_out = look_ahead(state, seat, forecasts, by_action)
        draw_maps(state, seat, forecasts[WAIT], values[:MAP_VALUES].reshape(_ALL_MAPS, SIDE, SIDE))
        outlook = values[MAP_VALUES:STATUS_START].reshape(ACTIONS, _COLUMNS)
        draw_status(state, seat, values[STATUS_START:])
        for output in range(ACTIONS):
            action = MIRRORED[state.corner[seat], output]
            action_map[row, output], action_mask[row, output] = action, ways_out >> action & 1
            for column in range(_COLUMNS):
                outlook[output, column] = by_action[action, column]


def _tiles(state: Record, seat: int) -> tuple[Array, Array]:
    down, across = np.mgrid[-RADIUS : RADIUS + 1, -RADIUS : RADIUS + 1]
    corner = state["corner"][seat]
    x, y = (state["x"][seat], state["y"][seat]) if state["arcade"] else (RADIUS, RADIUS)
    return x + (-across if corner >> 1 else across), y + (-down if corner & 1 else down)


@functools.cache
def rich_encoding(settings: Bomberman) -> Encoding:
    names = MAPS if settings.arcade else (*MAPS[:ITEMS], "self")
    channels = (
        *(Channel(name, (SIDE, SIDE), signed=name == "bombs") for name in names),
        Channel("look-ahead", (ACTIONS, len(OUTLOOK)), columns=OUTLOOK, rows=settings.actions),
        Channel("status", (1, len(STATUS)), signed=True, columns=STATUS),
    )
    return Encoding("rich", channels, ACTIONS, _fill, _tiles, highest=2.0)
