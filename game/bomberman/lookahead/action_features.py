"""A table of what each action leads to, which the arcade's script and the `rich` encoding both read."""

import numpy as np

from game.bomberman.bitboards import ANY, EVERYWHERE, beside, both, either, get, only, where, without
from game.bomberman.lookahead.forecast import (
    FORECAST,
    Forecast,
    burns_in,
    destination,
    escapes,
    foresee,
    freedom,
    moves_bombs,
    open_cells,
    survives,
    urgency,
)
from game.bomberman.lookahead.pathfinding import note_digging, note_rivals, note_ways
from game.bomberman.rivals import apart, is_rival
from game.bomberman.state import ACTIONS, BOMB, WAIT, State
from game.core.kernel import Array, inner_kernel, kernel, pasted_kernel

FEATURES = (
    "safe",  # a way out from all known bombs remains
    "wary",  # and still does if every close rival bombs right now
    "room",  # how many survivable cells are within three more turns
    "heat",  # how soon the cell that it leads to burns
    "shelter",  # this and the next three: how near and how good the best one down that way is
    "crates",
    "item",
    "rival",
    "squeeze",  # how little room the worst-off close rival has afterwards
    "traps",  # a close rival has no way out
)
SAFE, WARY, ROOM, HEAT, SHELTER, DIG, ITEM, RIVAL, SQUEEZE, TRAPS = range(len(FEATURES))
_COLUMNS = len(FEATURES)
CLOSE = 5  # steps within which a rival is reckoned with


@kernel
def workspace() -> tuple[Array, Array]:
    """The forecasts and the table that `look_ahead` fills."""
    return np.zeros(ACTIONS + 1, FORECAST), np.empty((ACTIONS, _COLUMNS), np.float32)


@inner_kernel
def close_rivals(state: State, seat: int) -> int:
    """A bit for each."""
    close = 0
    for other in range(state.seats):
        close |= (is_rival(state, seat, other) and apart(state, seat, other) <= CLOSE) << other
    return close


@inner_kernel
def least_room(state: State, rivals: int, forecast: Forecast) -> int:
    least = 100
    for rival in range(state.seats):
        if rivals >> rival & 1:
            here = only(state.x[rival], state.y[rival])
            least = min(least, freedom(forecast, either(here, both(beside(here), open_cells(state))), 3))
    return least


@pasted_kernel
def note_surroundings(state: State, seat: int, forecast: Forecast, features: Array) -> None:
    x, y = state.x[seat], state.y[seat]
    free = open_cells(state)
    for action in range(ACTIONS):
        for column in range(_COLUMNS):
            features[action, column] = 0
    note_ways(without(EVERYWHERE, get(forecast.threatened, 0)), 1.0, free, x, y, features[:, SHELTER])
    note_ways(where(state.item, ANY), 1.0, free, x, y, features[:, ITEM])
    note_digging(state, seat, forecast.future, features[:, DIG])
    note_rivals(state, seat, features[:, RIVAL])
    for column in (DIG, RIVAL):
        features[BOMB, column] = features[WAIT, column]  # a bomb is laid here


@pasted_kernel
def look_ahead(state: State, seat: int, forecasts: Array, features: Array) -> int:
    """Fills a row of `features` for each action, and returns a bit for each that has a way out."""
    allowed = escapes(state, seat, forecasts)
    note_surroundings(state, seat, forecasts[WAIT], features)
    rivals = close_rivals(state, seat)
    ambush = forecasts[ACTIONS]  # if they all bomb now
    their_room = least_room(state, rivals, forecasts[WAIT])
    ambushed = -1  # the action that `ambush` holds the forecast for
    for action in range(ACTIONS):
        if not allowed >> action & 1:
            continue
        x, y = destination(state, seat, action)
        own = action if moves_bombs(state, seat, action) else WAIT
        forecast = forecasts[own]
        if rivals and ambushed != own:
            foresee(ambush, state, seat, own, rivals)
            ambushed = own
        left_to_them = least_room(state, rivals, forecast) if own else their_room
        features[action, SAFE] = survives(forecast, x, y)
        features[action, WARY] = survives(ambush if rivals else forecast, x, y)
        features[action, ROOM] = freedom(forecast, only(x, y), 3) / 12
        features[action, HEAT] = urgency(state, burns_in(forecast, x, y))
        features[action, SQUEEZE] = 3 / (3 + left_to_them)
        features[action, TRAPS] = left_to_them == 0
    return allowed
