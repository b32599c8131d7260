"""A stricter mask: only the actions that still leave a way out if every close rival bombs right now.

A player with a reaction time knows only where its rivals were. It also tries each bomb and kick that one may have
made since, and keeps the actions that the fewest of those would trap.
"""

import numpy as np

from game.bomberman.bitboards import Cells, beside, both, either, has, moved, only
from game.bomberman.bombs import move_bomb
from game.bomberman.encodings.rich import MAP_VALUES, STATUS_START
from game.bomberman.lookahead.action_features import FEATURES, WARY, close_rivals
from game.bomberman.lookahead.forecast import FORECAST, destination, foresee, moves_bombs, open_cells, survives
from game.bomberman.rivals import is_rival
from game.bomberman.rules import can_enter
from game.bomberman.state import ACTIONS, DX, DY, MOVES, STATE, WAIT, State
from game.core.encoding import Observation
from game.core.kernel import Array, inner_kernel, kernel, pasted_kernel, shared_kernel
from game.core.view import View


@inner_kernel
def whereabouts(state: State, rival: int) -> Cells:
    cells = only(state.x[rival], state.y[rival])
    for _ in range(state.unseen_turns):
        cells = either(cells, both(beside(cells), open_cells(state)))
    return cells


@shared_kernel
def count_traps(supposed: State, seat: int, bombers: int, forecasts: Array, traps: Array) -> None:
    """Adds 1 to `traps` for each action that has no way out if the seats with a bit in `bombers` bomb."""
    for action in range(ACTIONS):
        own = action if moves_bombs(supposed, seat, action) else WAIT
        if own == action:
            foresee(forecasts[own], supposed, seat, own, bombers)
        x, y = destination(supposed, seat, action)
        traps[action] += not survives(forecasts[own], x, y)


@pasted_kernel
def try_bombs(state: State, seat: int, rival: int, supposed: Array, forecasts: Array, traps: Array) -> None:
    supposed[0] = state
    cells = whereabouts(state, rival)
    for y in range(state.height):
        for x in range(state.width):
            if has(cells, x, y):
                supposed[0].x[rival], supposed[0].y[rival] = x, y
                count_traps(supposed[0], seat, 1 << rival, forecasts, traps)


@pasted_kernel
def try_kicks(state: State, seat: int, rival: int, supposed: Array, forecasts: Array, traps: Array) -> None:
    cells = whereabouts(state, rival)
    for bomb in range(state.bombs):
        for move in MOVES:
            if has(moved(cells, move), state.bomb_x[bomb], state.bomb_y[bomb]):
                for rolled in range(state.unseen_turns + 1):
                    supposed[0] = state
                    kick_unseen(supposed[0], bomb, move, rolled)
                    count_traps(supposed[0], seat, 0, forecasts, traps)


@inner_kernel
def kick_unseen(state: State, bomb: int, move: int, turns_ago: int) -> None:
    for _ in range(turns_ago):
        x, y = state.bomb_x[bomb] + DX[move], state.bomb_y[bomb] + DY[move]
        if can_enter(state, x, y):
            move_bomb(state, bomb, x, y)
    state.slide[state.bomb_y[bomb], state.bomb_x[bomb]] = move


@kernel
def _traps(states: Array, games: Array, seats: Array) -> Array:
    """By row and action."""
    traps = np.zeros((len(games), ACTIONS), np.int64)
    forecasts = np.zeros(ACTIONS, FORECAST)
    supposed = np.empty(1, STATE)
    for row in range(len(games)):
        state, seat = states[games[row]], seats[row]
        if not state.unseen_turns:
            continue
        for rival in range(state.seats):
            if close_rivals(state, seat) >> rival & 1:
                try_bombs(state, seat, rival, supposed, forecasts, traps[row])
            if is_rival(state, seat, rival) and state.kick[rival]:
                try_kicks(state, seat, rival, supposed, forecasts, traps[row])
    return traps


def search(view: View, observation: Observation, action_mask: Array) -> Array:
    narrowed = action_mask & (observation.inputs[:, MAP_VALUES + WARY : STATUS_START : len(FEATURES)] > 0)
    allowed = np.where(narrowed.any(axis=1, keepdims=True), narrowed, action_mask)
    traps = np.take_along_axis(_traps(view.states, view.games, view.seats), observation.action_map, axis=1)
    fewest = np.where(allowed, traps, traps.max(initial=0)).min(axis=1, keepdims=True)
    return allowed & (traps == fewest)
