"""A table of what each action leads to, which the arcade's script and the `rich` encoding both read."""

import numpy as np

from game.bomberman.lookahead.bitboards import ANY, EVERYWHERE, beside, both, either, get, only, where, without
from game.bomberman.lookahead.forecast import (
    FORECAST,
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
from game.bomberman.state import ACTIONS, BOMB, WAIT
from game.core.kernel import Array, Record, inner_kernel, kernel, pasted_kernel

OUTLOOK = (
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
SAFE, WARY, ROOM, HEAT, SHELTER, DIG, ITEM, RIVAL, SQUEEZE, TRAPS = range(len(OUTLOOK))
_COLUMNS = len(OUTLOOK)
CLOSE = 5  # steps within which a rival is reckoned with


@kernel
def workspace() -> tuple[Array, Array]:
    """The forecasts and the table that `look_ahead` fills."""
    return np.zeros(ACTIONS + 1, FORECAST), np.empty((ACTIONS, _COLUMNS), np.float32)


@inner_kernel
def apart(state: Record, seat: int, other: int) -> int:
    return int(abs(state.x[seat] - state.x[other]) + abs(state.y[seat] - state.y[other]))


@inner_kernel
def close_rivals(state: Record, seat: int) -> int:
    """A bit for each."""
    close = 0
    for other in range(state.seats):
        close |= (other != seat and state.alive[other] > 0 and apart(state, seat, other) <= CLOSE) << other
    return close


@inner_kernel
def least_room(state: Record, rivals: int, forecast: Record) -> int:
    least = 100
    for rival in range(state.seats):
        if rivals >> rival & 1:
            here = only(state.x[rival], state.y[rival])
            least = min(least, freedom(forecast, either(here, both(beside(here), open_cells(state))), 3))
    return least


@pasted_kernel
def note_surroundings(state: Record, seat: int, forecast: Record, outlook: Array) -> None:
    x, y, free = state.x[seat], state.y[seat], open_cells(state)
    for action in range(ACTIONS):
        for column in range(_COLUMNS):
            outlook[action, column] = 0
    note_ways(without(EVERYWHERE, get(forecast.threatened, 0)), 1.0, free, x, y, outlook[:, SHELTER])
    note_ways(where(state.item, ANY), 1.0, free, x, y, outlook[:, ITEM])
    note_digging(state, seat, forecast.future, outlook[:, DIG])
    note_rivals(state, seat, outlook[:, RIVAL])
    outlook[BOMB, DIG], outlook[BOMB, RIVAL] = outlook[WAIT, DIG], outlook[WAIT, RIVAL]  # a bomb is laid here


@pasted_kernel
def look_ahead(state: Record, seat: int, forecasts: Array, outlook: Array) -> int:
    """Fills a row of `outlook` for each action, and returns a bit for each that has a way out."""
    allowed = escapes(state, seat, forecasts)
    note_surroundings(state, seat, forecasts[WAIT], outlook)
    rivals, ambush = close_rivals(state, seat), forecasts[ACTIONS]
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
        outlook[action, SAFE] = survives(forecast, x, y)
        outlook[action, WARY] = survives(ambush if rivals else forecast, x, y)
        outlook[action, ROOM] = freedom(forecast, only(x, y), 3) / 12
        outlook[action, HEAT] = urgency(state, burns_in(forecast, x, y))
        outlook[action, SQUEEZE], outlook[action, TRAPS] = 3 / (3 + left_to_them), left_to_them == 0
    return allowed
