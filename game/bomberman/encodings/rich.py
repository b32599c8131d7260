"""The aided encoding: 7×7 maps, and what a short look ahead says of each action.

The maps show the whole of a board that they fit, and otherwise the part around the player. All is made only from what a
player can see.
"""

import functools

from game.bomberman.bombs import on_board
from game.bomberman.encodings.mirror import MIRRORED, flips, mirrored, window_tiles
from game.bomberman.encodings.paper import danger
from game.bomberman.lookahead.action_features import FEATURES, look_ahead, workspace
from game.bomberman.lookahead.forecast import Forecast, burns_in, urgency
from game.bomberman.rivals import count_rivals, is_rival, nearest_rival, squashed_lead
from game.bomberman.rules import bombs_in_hand
from game.bomberman.settings import Bomberman
from game.bomberman.state import ACTIONS, WAIT, State, Tile
from game.core.bits import clear
from game.core.encoding import Channel, Encoding
from game.core.kernel import Array, Record, inner_kernel, kernel

RADIUS = 3
SIDE = 2 * RADIUS + 1
MAPS = {
    "walls": "Solid walls, and whatever lies off the board.",
    "crates": "Crates, which a blast breaks.",
    "rivals": "Where its living rivals stand.",
    "bombs": "Bombs, stronger as the fuse burns down. Its own are negative.",
    "blast": "Where a hand-written forecast says that fire will be: the brighter, the sooner.",
    "items": "Power-ups.",
}
WALLS, CRATES, RIVALS, BOMBS, BLAST, ITEMS = range(len(MAPS))
STATUS = ("x", "y", "rival x", "rival y", "rivals", "time", "in hand", "reach", "lead", "armed")
BOMB_SCALE, REACH_SCALE = 5, 6
_MAPS, _FEATURES = len(MAPS), len(FEATURES)
MAP_VALUES = _MAPS * SIDE * SIDE
STATUS_START = MAP_VALUES + ACTIONS * _FEATURES


@inner_kernel
def draw_maps(state: State, seat: int, forecast: Forecast, maps: Array) -> None:
    flip_x, flip_y = flips(state, seat)
    follows_player = state.rules.width > SIDE
    middle_x = state.x[seat] if follows_player else RADIUS
    middle_y = state.y[seat] if follows_player else RADIUS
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
        if is_rival(state, seat, other) and 0 <= column < SIDE and 0 <= row < SIDE:
            maps[RIVALS, row, column] = 1
        elif other == seat and not follows_player:
            maps[ITEMS, row, column] = 1  # with no items to show, this map shows the player


@inner_kernel
def draw_status(state: State, seat: int, status: Array) -> None:
    nearest = nearest_rival(state, seat)
    x, y = mirrored(state, seat, state.x[seat], state.y[seat])
    rival_x, rival_y = mirrored(state, seat, state.x[nearest], state.y[nearest])
    width, height = state.width - 1, state.height - 1
    values = (
        2 * x / width - 1,
        2 * y / height - 1,
        (rival_x - x) / width,
        (rival_y - y) / height,
        count_rivals(state, seat) / 3,
        min(state.turn / state.rules.sudden_death, 2.0) / 2,
        bombs_in_hand(state, seat) / BOMB_SCALE,
        state.reach[seat] / REACH_SCALE,
        squashed_lead(state, seat),
        bombs_in_hand(state, nearest) / BOMB_SCALE,
    )
    for index, value in enumerate(values):
        status[index] = value


@kernel
def _fill(states: Array, games: Array, seats: Array, inputs: Array, action_mask: Array, action_map: Array) -> None:
    forecasts, by_action = workspace()
    for row in range(len(games)):
        state, seat = states[games[row]], seats[row]
        values = inputs[row]
        clear(values)
        ways_out = look_ahead(state, seat, forecasts, by_action)
        draw_maps(state, seat, forecasts[WAIT], values[:MAP_VALUES].reshape(_MAPS, SIDE, SIDE))
        draw_status(state, seat, values[STATUS_START:])
        by_output = values[MAP_VALUES:STATUS_START].reshape(ACTIONS, _FEATURES)
        for output in range(ACTIONS):
            action = MIRRORED[state.corner[seat], output]
            action_map[row, output] = action
            action_mask[row, output] = ways_out >> action & 1
            for feature in range(_FEATURES):
                by_output[output, feature] = by_action[action, feature]


def _tiles(state: Record, seat: int) -> tuple[Array, Array]:
    if state["rules"]["width"] > SIDE:
        return window_tiles(state, seat, state["x"][seat], state["y"][seat], RADIUS)
    return window_tiles(state, seat, RADIUS, RADIUS, RADIUS)


@functools.cache
def encoding(settings: Bomberman) -> Encoding:
    maps = [Channel(name, (SIDE, SIDE), about, signed=name == "bombs") for name, about in MAPS.items()]
    if settings.rule_set.rules.width <= SIDE:
        maps[ITEMS] = Channel("self", (SIDE, SIDE), "Where the bot stands.")
    look_ahead_table = Channel(
        "look-ahead",
        (ACTIONS, len(FEATURES)),
        "Hand-written help: what each action would lead to, worked out by running the rules ahead.",
        columns=FEATURES,
        rows=settings.actions,
    )
    about_status = "Its place, the nearest rival's, the clock and its power-ups."
    status = Channel("status", (1, len(STATUS)), about_status, signed=True, columns=STATUS)
    return Encoding(
        "rich", (*maps, look_ahead_table, status), ACTIONS, _fill, _tiles, aids=("look-ahead",), highest=2.0
    )
