"""A duel as someone takes it in who needs time to react: rivals seem to have gone straight on."""

import numpy as np

from game.core.kernel import Array, inner_kernel, kernel
from game.core.view import View
from game.snake.duel.rules import is_playing
from game.snake.rules import kills
from game.snake.state import ACTIONS, DX, DY, NEVER, State, Tile


@inner_kernel
def way_in(state: State, seat: int, x: int, y: int) -> int:
    """The action by which the snake entered this tile of its body, which is not its tail."""
    for way in range(ACTIONS):
        from_x, from_y = x - DX[way], y - DY[way]
        if state.owner[from_y, from_x] == seat and state.laid[from_y, from_x] == state.laid[y, x] - 1:
            return way
    return int(state.heading[seat])


@inner_kernel
def straighten(state: State, rival: int, turns: int) -> None:
    """Undoes the turns among its last moves, unless going straight on would have killed it: those were foreseen."""
    x, y = state.x[rival], state.y[rival]
    for _ in range(turns):
        way = way_in(state, rival, x, y)
        x, y = x - DX[way], y - DY[way]
    heading = way_in(state, rival, x, y)
    last_seen = state.laid[y, x]
    for ahead in range(1, turns + 1):
        to_x, to_y = x + ahead * DX[heading], y + ahead * DY[heading]
        did_go_there = state.owner[to_y, to_x] == rival and state.laid[to_y, to_x] > last_seen
        if state.tile[to_y, to_x] == Tile.WALL or (kills(state, to_x, to_y) and not did_go_there):
            return
    for _ in range(turns):
        way = way_in(state, rival, state.x[rival], state.y[rival])
        state.laid[state.y[rival], state.x[rival]] = NEVER
        state.x[rival] -= DX[way]
        state.y[rival] -= DY[way]
    state.heading[rival] = heading
    for ahead in range(1, turns + 1):
        x, y = x + DX[heading], y + DY[heading]
        state.x[rival], state.y[rival] = x, y
        state.laid[y, x] = last_seen + ahead
        state.owner[y, x] = rival


@kernel
def _as_seen(states: Array, games: Array, seats: Array, turns: int) -> Array:
    copies = np.empty(len(games), states.dtype)
    for row, game in enumerate(games):
        copies[row] = states[game]
        state = copies[row]
        state.is_guess = True
        for rival in range(state.seats):
            if rival != seats[row] and is_playing(state, rival):
                straighten(state, rival, min(turns, state.length[rival] - 2))  # the body is the only record of its way
    return copies


def delay(view: View, turns: int) -> View:
    copies = _as_seen(view.states, view.games, view.seats, turns).view(view.states.dtype)
    return View(copies, view.player_rngs[view.games], np.arange(len(copies)), view.seats)
