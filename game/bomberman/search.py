"""A deeper look ahead: prefer the actions that still leave a way out if every close rival bombs right now."""

import numpy as np

from game.bomberman.outlook import WARY, look_ahead, workspace
from game.engine import View
from game.kernel import Array, kernel


@kernel
def _wary(states: Array, games: Array, seats: Array, meaning: Array) -> Array:
    wary = np.empty(meaning.shape, np.bool_)
    forecasts, outlook = workspace()
    for row, game in enumerate(games):
        look_ahead(states[game], seats[row], forecasts, outlook)
        for output, action in enumerate(meaning[row]):
            wary[row, output] = outlook[action, WARY] > 0
    return wary


def search(view: View, meaning: Array, allowed: Array) -> Array:
    narrowed = allowed & _wary(view.states, view.games, view.seats, meaning)
    return np.where(narrowed.any(axis=1, keepdims=True), narrowed, allowed)
