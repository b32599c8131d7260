"""Players that follow fixed rules."""

from collections.abc import Callable

import numpy as np

from game.bomberman.bombs import is_floor
from game.bomberman.lookahead.action_features import (
    DIG,
    HEAT,
    ITEM,
    RIVAL,
    ROOM,
    SHELTER,
    TRAPS,
    WARY,
    look_ahead,
    workspace,
)
from game.bomberman.lookahead.forecast import FORECAST, escapes
from game.bomberman.settings import Bomberman
from game.bomberman.state import ACTIONS, ARCADE_SUDDEN_DEATH, BOMB, COLUMNS, DX, DY, MOVES, WAIT, Action
from game.core.kernel import Array, Record, inner_kernel, kernel
from game.core.rng import below, random_bit, uniform

NEAR = 3  # the thesis's opponent minds bombs within this many cells in both x and y
_ROOTS = np.sqrt(np.arange(COLUMNS))


@inner_kernel
def semi_random(state: Record, seat: int, rng: Record) -> int:
    """The thesis's algorithm 4.1: take cover from near bombs, bomb when boxed in, otherwise wander."""
    x, y = state.x[seat], state.y[seat]
    stay = left = up = down = right = 0.0
    threatened = False
    for bomb in range(state.bombs):
        dx, dy = x - state.bomb_x[bomb], y - state.bomb_y[bomb]
        if abs(dx) <= NEAR and abs(dy) <= NEAR:
            threatened = True
            across, along = _ROOTS[abs(dx)], _ROOTS[abs(dy)]
            stay += across + along
            left += _ROOTS[abs(dx - 1)] + along
            up += across + _ROOTS[abs(dy - 1)]
            down += across + _ROOTS[abs(dy + 1)]
            right += _ROOTS[abs(dx + 1)] + along
    legal = exits = 0
    for move in MOVES:
        free = is_floor(state, x + DX[move], y + DY[move])
        legal |= free << move
        exits += free
    if threatened:
        utility, best = (stay, left, up, down, right), 0
        for move in MOVES:
            if legal >> move & 1 and utility[move] > utility[best]:
                best = move
        return best
    if exits < 2:
        return BOMB
    second_right = ACTIONS  # a spare bit gives right its double weight
    chosen = random_bit(rng, legal | 1 << BOMB | (legal >> Action.RIGHT.value & 1) << second_right)
    return Action.RIGHT.value if chosen == second_right else chosen


@inner_kernel
def hunter(state: Record, rng: Record, allowed: int, outlook: Array) -> int:
    """The arcade's scripted player. Among the actions with a way out it traps, shelters, collects, digs and hunts."""
    exposed = outlook[WAIT, HEAT] > 0 or not allowed >> WAIT & 1
    rival_near = False
    for action in range(BOMB):
        rival_near |= outlook[action, RIVAL] > 0.7
    best, best_appeal = 0, -np.inf
    for action in range(ACTIONS):
        if allowed >> action & 1:
            sees = outlook[action]
            if action == Action.BOMB:
                tempted = sees[DIG] > 0 or (rival_near and uniform(rng) < 0.3 and state.turn < ARCADE_SUDDEN_DEATH)
                at_ease = not exposed and sees[ROOM] >= 0.3
                appeal = 30.0 if sees[TRAPS] > outlook[WAIT, TRAPS] else 5.0 if tempted and at_ease else -30.0
                appeal -= 100 * (1 - sees[WARY])
            else:
                appeal = (3 * sees[ITEM] + sees[DIG] + sees[RIVAL] / 2) * (1 + uniform(rng) / 2)
                appeal *= 0.5 if action == Action.WAIT else 1
                appeal += 20 * sees[SHELTER] + 30 * sees[WARY] if exposed else -20.0 * (sees[HEAT] > 0)
            if appeal > best_appeal:
                best, best_appeal = action, appeal
    return best


@kernel
def _thesis(states: Array, player_rngs: Array, games: Array, seats: Array) -> Array:
    actions = np.empty(len(games), np.int8)
    for row in range(len(games)):
        actions[row] = semi_random(states[games[row]], seats[row], player_rngs[games[row], seats[row]])
    return actions


@kernel
def _arcade(states: Array, player_rngs: Array, games: Array, seats: Array) -> Array:
    actions = np.empty(len(games), np.int8)
    forecasts, outlook = workspace()
    for row in range(len(games)):
        state, seat = states[games[row]], seats[row]
        allowed = look_ahead(state, seat, forecasts, outlook)
        actions[row] = hunter(state, player_rngs[games[row], seat], allowed, outlook)
    return actions


@kernel
def dodger(states: Array, player_rngs: Array, games: Array, seats: Array) -> Array:
    """At random among the actions, bombs included, after which an escape from all known bombs exists."""
    actions, forecasts = np.empty(len(games), np.int8), np.zeros(ACTIONS, FORECAST)
    for row in range(len(games)):
        actions[row] = random_bit(
            player_rngs[games[row], seats[row]], escapes(states[games[row]], seats[row], forecasts)
        )
    return actions


@kernel
def random(states: Array, player_rngs: Array, games: Array, seats: Array) -> Array:
    actions = np.empty(len(games), np.int8)
    for row in range(len(games)):
        actions[row] = below(player_rngs[games[row], seats[row]], ACTIONS)
    return actions


def wait(states: Array, player_rngs: Array, games: Array, seats: Array) -> Array:
    return np.full(len(games), Action.WAIT, np.int8)


def named(settings: Bomberman, name: str) -> Callable[..., Array]:
    return {"scripted": _arcade if settings.arcade else _thesis, "dodger": dodger, "random": random, "wait": wait}[name]
