"""The board as a fallible player takes it in: late, or with bombs overlooked."""

import numpy as np

from game.bomberman.bombs import forget_spent_bombs, is_floor, move_bomb
from game.bomberman.state import COLUMNS, DX, DY, ROWS, TRAIL, Action, State
from game.core.kernel import Array, inner_kernel, kernel, shared_kernel
from game.core.rng import hashed_uniform
from game.core.view import View


@inner_kernel
def take_back_kick(state: State, kicker: int) -> None:
    """Puts the bomb of this player's last kick back, if it is still the first thing along its line."""
    move = state.kick_move[kicker]
    from_x, from_y = state.kick_x[kicker], state.kick_y[kicker]
    for distance in range(state.turn - state.kicked_at[kicker] + 1):
        x, y = from_x + DX[move] * distance, from_y + DY[move] * distance
        if not is_floor(state, x, y):
            return
        for bomb in range(state.bombs):
            if state.bomb_x[bomb] == x and state.bomb_y[bomb] == y:
                move_bomb(state, bomb, from_x, from_y)
                state.slide[from_y, from_x] = Action.WAIT
                return


@shared_kernel
def take_back_rivals(state: State, seat: int, turns: int) -> None:
    """Undoes the last `turns` of the rivals' moves, bombs and kicks. Fuses and fire are as they are now."""
    then = max(state.turn - turns, 0)
    if then == state.turn:
        return
    state.unseen_turns = state.turn - then
    for bomb in range(state.bombs):
        x, y = state.bomb_x[bomb], state.bomb_y[bomb]
        is_new = state.rules.fuse - state.fuse[y, x] < turns
        if is_new and state.owners[y, x] and not state.owners[y, x] >> seat & 1:
            state.fuse[y, x] = 0
    forget_spent_bombs(state)
    for rival in range(state.seats):
        if rival != seat:
            state.y[rival], state.x[rival] = divmod(state.trail[then % TRAIL, rival], COLUMNS)
            if state.kick_move[rival] and state.kicked_at[rival] >= then:
                take_back_kick(state, rival)


@kernel
def _take_back_rivals(copies: Array, seats: Array, turns: int) -> None:
    for row in range(len(copies)):
        take_back_rivals(copies[row], seats[row], turns)


@kernel
def _remove_missed_bombs(copies: Array, player_rngs: Array, games: Array, seats: Array, chance: float) -> None:
    for row, state in enumerate(copies):
        for bomb in range(state.bombs):
            x, y = state.bomb_x[bomb], state.bomb_y[bomb]
            label = ((state.turn + state.fuse[y, x]) * ROWS + y) * COLUMNS + x  # the same for all of a bomb's life
            is_own = state.owners[y, x] >> seats[row] & 1
            if not is_own and hashed_uniform(player_rngs[games[row], seats[row]], label) < chance:
                state.fuse[y, x] = 0
        forget_spent_bombs(state)


def _copied(view: View) -> View:
    """With a state of its own for each row."""
    as_bytes = view.states.view(np.uint8).reshape(len(view.states), -1)  # far quicker than field by field
    copies = as_bytes[view.games].view(view.states.dtype)[:, 0]
    return View(copies, view.player_rngs[view.games], np.arange(len(copies)), view.seats)


def delay(view: View, turns: int) -> View:
    seen = _copied(view)
    _take_back_rivals(seen.states, seen.seats, min(turns, TRAIL))
    return seen


def hide_bombs(view: View, chance: float) -> View:
    seen = _copied(view)
    _remove_missed_bombs(seen.states, view.player_rngs, view.games, view.seats, chance)
    return seen
