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
from game.bomberman.perception import take_back_rivals
from game.bomberman.settings import Bomberman
from game.bomberman.state import ACTIONS, BOMB, COLUMNS, DX, DY, MOVES, STATE, WAIT, Action, State
from game.core.kernel import Array, inner_kernel, kernel
from game.core.rng import Rng, below, random_bit, uniform

NEAR = 3  # the thesis's opponent minds bombs within this many cells in both x and y
_ROOTS = np.sqrt(np.arange(COLUMNS))


@inner_kernel
def semi_random_action(state: State, seat: int, rng: Rng) -> int:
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
        utility = (stay, left, up, down, right)
        best = WAIT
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
def bomb_appeal(state: State, rng: Rng, by_action: Array, exposed: bool) -> float:
    features = by_action[BOMB]
    rival_near = False
    for action in range(BOMB):
        rival_near |= by_action[action, RIVAL] > 0.7
    attacks = state.turn < state.rules.script_attacks_until
    tempted = features[DIG] > 0 or (rival_near and uniform(rng) < 0.3 and attacks)
    if features[TRAPS] > by_action[WAIT, TRAPS]:
        appeal = 30.0
    elif tempted and not exposed and features[ROOM] >= 0.3:
        appeal = 5.0
    else:
        appeal = -30.0
    return appeal - 100 * (1 - features[WARY])


@inner_kernel
def move_appeal(rng: Rng, features: Array, waits: bool, exposed: bool) -> float:
    appeal = (3 * features[ITEM] + features[DIG] + features[RIVAL] / 2) * (1 + uniform(rng) / 2)
    if waits:
        appeal *= 0.5
    if exposed:
        return appeal + (20 * features[SHELTER] + 30 * features[WARY])
    return appeal - 20.0 * (features[HEAT] > 0)


@inner_kernel
def hunter_action(state: State, rng: Rng, allowed: int, by_action: Array) -> int:
    """The arcade's scripted player. Among the actions with a way out it traps, shelters, collects, digs and hunts."""
    exposed = by_action[WAIT, HEAT] > 0 or not allowed >> WAIT & 1
    best, best_appeal = WAIT, -np.inf
    for action in range(ACTIONS):
        if allowed >> action & 1:
            if action == BOMB:
                appeal = bomb_appeal(state, rng, by_action, exposed)
            else:
                appeal = move_appeal(rng, by_action[action], action == WAIT, exposed)
            if appeal > best_appeal:
                best, best_appeal = action, appeal
    return best


@kernel
def semi_random(states: Array, player_rngs: Array, games: Array, seats: Array) -> Array:
    actions = np.empty(len(games), np.int8)
    for row in range(len(games)):
        actions[row] = semi_random_action(states[games[row]], seats[row], player_rngs[games[row], seats[row]])
    return actions


@kernel
def hunter(states: Array, player_rngs: Array, games: Array, seats: Array) -> Array:
    actions = np.empty(len(games), np.int8)
    forecasts, by_action = workspace()
    seen = np.empty(1, STATE)
    for row in range(len(games)):
        seen[0] = states[games[row]]
        state, seat = seen[0], seats[row]
        take_back_rivals(state, seat, state.rules.script_reaction)
        allowed = look_ahead(state, seat, forecasts, by_action)
        actions[row] = hunter_action(state, player_rngs[games[row], seat], allowed, by_action)
    return actions


@kernel
def dodger(states: Array, player_rngs: Array, games: Array, seats: Array) -> Array:
    """At random among the actions, bombs included, after which an escape from all known bombs exists."""
    actions = np.empty(len(games), np.int8)
    forecasts = np.zeros(ACTIONS, FORECAST)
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
    kernels = {"semi_random": semi_random, "hunter": hunter, "dodger": dodger, "random": random, "wait": wait}
    return kernels[settings.rule_set.script if name == "scripted" else name]
