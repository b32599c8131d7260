"""`rich` for a duel: a smaller `board`, and what a search finds beyond each move, territory included."""

import functools

import numpy as np

from game.core.bits import clear
from game.core.encoding import Channel, Encoding
from game.core.kernel import Array, inner_kernel, kernel
from game.snake.encodings import moves
from game.snake.encodings.duel_board import MAPS, SUMMARY_VALUES, channels, draw_maps, draw_summary
from game.snake.encodings.heading import OUTPUTS, squashed, window_tiles
from game.snake.encodings.moves import FREE, draw_features, nearness_if_found, set_outputs
from game.snake.lookahead.pathfinding import SURVEY
from game.snake.lookahead.territory import HORIZON, TERRITORY, Territory, claim, longest_beside, map_board
from game.snake.rules import tile_entered
from game.snake.state import TURNS, State

RADIUS = 3
FEATURES = (*moves.FEATURES, "share", "gain", "lasts", "traps", "claims", "claim", "threat", "prey")
SHARE, GAIN, LASTS, TRAPS, CLAIMS, CLAIM, THREAT, PREY = range(len(moves.FEATURES), len(FEATURES))
_MOVES, _COLUMNS = len(OUTPUTS), len(FEATURES)
_MAP_VALUES = len(MAPS) * (2 * RADIUS + 1) ** 2
_FEATURES_START = _MAP_VALUES + SUMMARY_VALUES


@inner_kernel
def draw_territory(state: State, seat: int, territory: Territory, features: Array) -> None:
    map_board(territory, state)
    best = 0.0
    for output in range(_MOVES):
        if not features[output, FREE]:
            continue
        action = TURNS[state.heading[seat], output]
        claim(territory, state, seat, action)
        features[output, SHARE] = territory.own_tiles / (territory.own_tiles + territory.rival_tiles)
        features[output, LASTS] = territory.own_steps / HORIZON
        features[output, TRAPS] = 1 - territory.rival_steps / HORIZON
        features[output, CLAIMS] = squashed(territory.food)
        features[output, CLAIM] = nearness_if_found(territory.food_steps)
        x, y = tile_entered(state, seat, action)
        rival_length = longest_beside(state, seat, x, y)
        features[output, THREAT] = rival_length >= state.length[seat]
        features[output, PREY] = 0 < rival_length < state.length[seat]
        best = max(best, features[output, SHARE])
    # The moves' shares are almost equal, so how each compares with the best is also shown, magnified.
    for output in range(_MOVES):
        features[output, GAIN] = features[output, FREE] / (1 + 20 * (best - features[output, SHARE]))


@kernel
def _fill(states: Array, games: Array, seats: Array, inputs: Array, action_mask: Array, action_map: Array) -> None:
    survey = np.zeros(1, SURVEY)
    territory = np.zeros(1, TERRITORY)
    for row, game in enumerate(games):
        state = states[game]
        seat = seats[row]
        values = inputs[row]
        clear(values)
        draw_maps(state, seat, RADIUS, values[:_MAP_VALUES])
        draw_summary(state, seat, values[_MAP_VALUES:_FEATURES_START])
        features = values[_FEATURES_START:].reshape(_MOVES, _COLUMNS)
        draw_features(state, seat, survey[0], features)
        draw_territory(state, seat, territory[0], features)
        set_outputs(state, seat, features, action_mask[row], action_map[row])


def move_features(inputs: Array) -> Array:
    """By row, output and column."""
    return inputs[:, _FEATURES_START:].reshape(-1, _MOVES, _COLUMNS)


_LOOK_AHEAD = Channel(
    "look-ahead",
    (len(OUTPUTS), len(FEATURES)),
    "Hand-written help: the room, food, territory and head-on meetings that a search finds beyond each move.",
    columns=FEATURES,
    rows=OUTPUTS,
)
ENCODING = Encoding(
    "rich",
    (*channels(RADIUS), _LOOK_AHEAD),
    len(OUTPUTS),
    _fill,
    functools.partial(window_tiles, RADIUS),
    aids=("look-ahead",),
)
