"""A deeper look ahead, for when space runs short: how long can the snake still become after each move?

A snake that follows a loop through its own body can grow until it fills that loop. So each move is worth the longest
loop that it leaves, or the length reached by a last dash for food if that is more.

In a duel, the search keeps to the moves that leave the most room, whatever the nearest rival does.
"""

import numpy as np

from game.core.encoding import Observation
from game.core.kernel import Array, inner_kernel, kernel
from game.core.view import View
from game.snake.encodings import duel_rich
from game.snake.encodings.duel_rich import LASTS, THREAT
from game.snake.encodings.moves import FITS, ROOM, TAIL
from game.snake.encodings.rich import move_features
from game.snake.lookahead.minimax import LOST, THREATENED, close_rival, safe_worth
from game.snake.lookahead.pathfinding import SURVEY, Survey, enqueue
from game.snake.lookahead.territory import TERRITORY
from game.snake.rules import countdown, harmless, kills
from game.snake.state import ACTIONS, DX, DY, SOLO, State, Tile

CROWDED = 24  # free tiles at or below which the search runs; above it, any way on is enough
BUDGET = 2000  # tiles tried for each move
LOOP_BONUS = 0.5  # a loop beats a dash of the same length, since it can end in one
WAY_ON = 10.0  # its worth in a duel, in steps of room


@inner_kernel
def has_way_on(features: Array, state: State) -> bool:
    """The tail can be reached, or there is room to wait until the body has moved out of the way."""
    room = round(features[ROOM] * (state.open_area - state.length[SOLO]))
    return bool(features[TAIL] or room > state.length[SOLO] + state.apples)


@inner_kernel
def extend_path(survey: Survey, state: State, depth: int, x: int, y: int, eaten: int) -> None:
    enqueue(survey, depth, x, y, depth + 1, eaten + (state.tile[y, x] != Tile.EMPTY))
    survey.way[depth] = 0


@inner_kernel
def longest_future(state: State, action: int, survey: Survey) -> float:
    """A depth-first search over the paths through tiles that are free now."""
    best = 0.0
    depth = 0
    time_left = state.patience - state.hunger[SOLO]
    survey.visit += 1
    extend_path(survey, state, 0, state.x[SOLO] + DX[action], state.y[SOLO] + DY[action], 0)
    for _ in range(BUDGET * ACTIONS):
        x, y = survey.x[depth], survey.y[depth]
        way = survey.way[depth]
        eaten = survey.eaten[depth]
        best = max(best, state.length[SOLO] + eaten)
        if way == ACTIONS:
            survey.seen[y, x] = 0
            depth -= 1
            if depth < 0:
                break
            continue
        survey.way[depth] += 1
        x, y = x + DX[way], y + DY[way]
        if state.tile[y, x] == Tile.WALL or survey.seen[y, x] == survey.visit:
            continue
        wait = countdown(state, x, y)
        if wait <= 0:
            depth += 1
            extend_path(survey, state, depth, x, y, eaten)
        elif wait <= depth + 1 - eaten and (eaten > 0 or time_left > state.length[SOLO] // 2):
            best = max(best, state.length[SOLO] - (wait - 1) + depth + 1 + LOOP_BONUS)
    return best


@kernel
def _narrow(states: Array, games: Array, features: Array, action_map: Array, action_mask: Array) -> Array:
    surveys = np.zeros(1, SURVEY)  # a record does not keep its array alive, so it is taken afresh for each use
    worth = np.full(action_mask.shape, -1.0)
    narrowed = np.empty_like(action_mask)
    for row, game in enumerate(games):
        state = states[game]
        best = -1.0
        for output, action in enumerate(action_map[row]):
            if action_mask[row, output] and not kills(state, state.x[SOLO] + DX[action], state.y[SOLO] + DY[action]):
                if state.open_area - state.length[SOLO] <= CROWDED:
                    worth[row, output] = longest_future(state, action, surveys[0])
                else:
                    worth[row, output] = has_way_on(features[row, output], state)
                best = max(best, worth[row, output])
        for output in range(action_mask.shape[1]):
            narrowed[row, output] = action_mask[row, output] and worth[row, output] >= best
    return narrowed


def search(view: View, observation: Observation, action_mask: Array) -> Array:
    return _narrow(
        view.states, view.games, np.array(move_features(observation.inputs)), observation.action_map, action_mask
    )


@kernel
def _duel_worths(states: Array, games: Array, seats: Array, action_map: Array) -> Array:
    worths = np.zeros(action_map.shape)
    copies = np.empty(1, states.dtype)
    territory = np.zeros(1, TERRITORY)
    for row, game in enumerate(games):
        seat = seats[row]
        rival = close_rival(states[game], seat)
        if rival < 0 or states[game].ending[seat]:
            continue
        copies[0] = states[game]
        moves = harmless(states[game], seat)
        for output, action in enumerate(action_map[row]):
            worths[row, output] = LOST
            if moves >> action & 1:
                worths[row, output] = safe_worth(territory[0], copies[0], seat, rival, action)
    return worths


def duel_search(view: View, observation: Observation, action_mask: Array) -> Array:
    features = duel_rich.move_features(observation.inputs)
    worth = _duel_worths(view.states, view.games, view.seats, observation.action_map)
    worth += WAY_ON * ((features[..., TAIL] > 0) | (features[..., FITS] == 1))
    worth -= THREATENED * features[..., THREAT]  # by any rival, not only the nearest
    worth += (features[..., LASTS] == 1) / 4  # too little to do more than break a tie
    worth = np.where(action_mask, worth, -np.inf)
    return action_mask & (worth == worth.max(axis=1, keepdims=True))
