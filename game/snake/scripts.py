"""Players that follow fixed rules."""

import numpy as np

from game.core.kernel import Array, inner_kernel, kernel
from game.core.rng import Rng, below, random_bit, uniform
from game.snake.duel.tide import floods_next, steps_to_flood
from game.snake.lookahead.pathfinding import FAR, SURVEY, Survey, look_beyond
from game.snake.lookahead.territory import HORIZON, TERRITORY, Territory, claim, longest_beside, map_board
from game.snake.rules import harmless, tile_entered
from game.snake.state import ACTIONS, SOLO, State

# What things are worth to the duel's script, in tiles of territory
STEP_TO_FOOD = 15.0
STEP_OF_ROOM = 40.0  # for each step short of the horizon that it, or its rivals, may run out of room
HEAD_ON = 700.0  # the risk of one that it would not win
DEAD_END = 1000.0
WET = 30.0  # a tile that is about to flood
TIDE_FEARED = 6  # steps before a flood


@inner_kernel
def forager(state: State, rng: Rng, survey: Survey) -> int:
    """Takes the shortest path to food that keeps a way back to its tail. Without one it makes for the most room."""
    moves = harmless(state, SOLO)
    best, best_appeal = int(state.heading[SOLO]), -np.inf
    circling = state.hunger[SOLO] > state.patience // 4  # a long way round changes its shape, and frees the food
    for action in range(ACTIONS):
        if moves >> action & 1:
            look_beyond(survey, state, SOLO, action)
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
        actions[row] = forager(states[game], player_rngs[game, SOLO], survey[0])
    return actions


@kernel
def dodger(states: Array, player_rngs: Array, games: Array, seats: Array) -> Array:
    """At random among the moves that do not kill at once."""
    actions = np.empty(len(games), np.int8)
    for row, game in enumerate(games):
        state = states[game]
        seat = seats[row]
        actions[row] = random_bit(player_rngs[game, seat], harmless(state, seat) or 1 << state.heading[seat])
    return actions


@kernel
def random(states: Array, player_rngs: Array, games: Array, seats: Array) -> Array:
    actions = np.empty(len(games), np.int8)
    for row, game in enumerate(games):
        actions[row] = below(player_rngs[game, seats[row]], ACTIONS)
    return actions


@inner_kernel
def appeal_of(state: State, seat: int, action: int, territory: Territory) -> float:
    x, y = tile_entered(state, seat, action)
    claim(territory, state, seat, action)
    appeal = float(territory.own_tiles - territory.rival_tiles)
    appeal += STEP_OF_ROOM * (territory.own_steps - territory.rival_steps / 2)
    appeal -= STEP_TO_FOOD * min(territory.food_steps, HORIZON + 1)
    if longest_beside(state, seat, x, y) >= state.length[seat]:
        appeal -= HEAD_ON
    if steps_to_flood(state) <= TIDE_FEARED and floods_next(state, x, y):
        appeal -= WET
    return appeal


@inner_kernel
def is_dead_end(state: State, seat: int, action: int, survey: Survey) -> bool:
    look_beyond(survey, state, seat, action)
    return bool(survey.tail == FAR and survey.room < state.length[seat])


@inner_kernel
def claimer(state: State, seat: int, rng: Rng, survey: Survey, territory: Territory) -> int:
    """In a duel, makes for territory and the food in it, and shuns dead ends and meetings that it would not win."""
    moves = harmless(state, seat)
    map_board(territory, state)
    best, best_appeal = int(state.heading[seat]), -np.inf
    for action in range(ACTIONS):
        if moves >> action & 1:
            appeal = appeal_of(state, seat, action, territory) + uniform(rng)
            if appeal > best_appeal and is_dead_end(state, seat, action, survey):  # the slowest test comes last
                appeal -= DEAD_END
            if appeal > best_appeal:
                best, best_appeal = action, appeal
    return best


@kernel
def duel_scripted(states: Array, player_rngs: Array, games: Array, seats: Array) -> Array:
    actions = np.empty(len(games), np.int8)
    survey = np.zeros(1, SURVEY)
    territory = np.zeros(1, TERRITORY)
    for row, game in enumerate(games):
        actions[row] = claimer(states[game], seats[row], player_rngs[game, seats[row]], survey[0], territory[0])
    return actions
