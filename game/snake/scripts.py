"""Players that follow fixed rules."""

import numpy as np

from game.core.kernel import Array, inner_kernel, kernel
from game.core.rng import Rng, below, random_bit, uniform
from game.snake.lookahead.pathfinding import FAR, SURVEY, Survey, look_beyond
from game.snake.rules import kills
from game.snake.state import ACTIONS, DX, DY, State


@inner_kernel
def harmless(state: State) -> int:
    """A bit for each action that does not kill at once."""
    bits = 0
    for action in range(ACTIONS):
        bits |= (not kills(state, state.x + DX[action], state.y + DY[action])) << action
    return bits


@inner_kernel
def forager(state: State, rng: Rng, survey: Survey) -> int:
    """Takes the shortest path to food that keeps a way back to its tail. Without one it makes for the most room."""
    moves = harmless(state)
    best, best_appeal = int(state.heading), -np.inf
    circling = state.hunger > state.patience // 4  # a long way round changes its shape, and frees the food
    for action in range(ACTIONS):
        if moves >> action & 1:
            look_beyond(survey, state, action)
            food = min(survey.apple, survey.golden)
            if survey.tail == FAR:
                appeal = survey.room - 3.0 * FAR
            elif food == FAR or (circling and food > 1 and uniform(rng) < 0.3):
                appeal = survey.tail - 1.0 * FAR
            else:
                appeal = -1.0 * food
            appeal += uniform(rng) / 2
            if appeal > best_appeal:
                best, best_appeal = action, appeal
    return best


@kernel
def scripted(states: Array, player_rngs: Array, games: Array, seats: Array) -> Array:
    actions = np.empty(len(games), np.int8)
    survey = np.zeros(1, SURVEY)
    for row, game in enumerate(games):
        actions[row] = forager(states[game], player_rngs[game, 0], survey[0])
    return actions


@kernel
def dodger(states: Array, player_rngs: Array, games: Array, seats: Array) -> Array:
    """At random among the moves that do not kill at once."""
    actions = np.empty(len(games), np.int8)
    for row, game in enumerate(games):
        actions[row] = random_bit(player_rngs[game, 0], harmless(states[game]) or 1 << states[game].heading)
    return actions


@kernel
def random(states: Array, player_rngs: Array, games: Array, seats: Array) -> Array:
    actions = np.empty(len(games), np.int8)
    for row, game in enumerate(games):
        actions[row] = below(player_rngs[game, 0], ACTIONS)
    return actions
