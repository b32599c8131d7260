"""Bradley–Terry ratings, fitted to who outlasted whom in all the games at once, whatever their order."""

import itertools
import math

import numpy as np

from game.core.kernel import Array

AVERAGE = 25.0
SCALE = 10 / math.log(3)  # points for each unit of log odds: a lead of 10 means outlasting the other 3 times in 4
PRIOR_PRECISION = 1 / 3**2  # in log odds; it keeps the rating of someone who never loses finite
NEWTON_STEPS = 100


def _summed_outer(count: int, entrants: Array, values: Array) -> Array:
    """The sum of v vᵀ over the rows, where v holds the row's `values` at its `entrants`."""
    total = np.zeros((count, count))
    np.add.at(total, (entrants[:, :, None], entrants[:, None]), values[:, :, None] * values[:, None])
    return total


def _derivatives(strengths: Array, seating: Array, lasted: Array) -> tuple[Array, Array]:
    """The log likelihood's gradient by game and seat, and the information matrix. A tie is half a win."""
    gradients = np.zeros(seating.shape)
    information = PRIOR_PRECISION * np.eye(len(strengths))
    for one, other in itertools.combinations(range(seating.shape[1]), 2):
        expected = 1 / (1 + np.exp(strengths[seating[:, other]] - strengths[seating[:, one]]))
        surprise = (1 + np.sign(lasted[:, one] - lasted[:, other])) / 2 - expected
        gradients[:, one] += surprise
        gradients[:, other] -= surprise
        spread = np.sqrt(expected * (1 - expected))
        information += _summed_outer(len(strengths), seating[:, [one, other]], np.outer(spread, [1, -1]))
    return gradients, information


def ratings(entrants: int, seating: Array, lasted: Array) -> tuple[Array, Array]:
    """Each entrant's rating and its standard error. `lasted`, by game and seat, is larger for a better place."""
    count = int(seating.max()) + 1  # with the filler
    strengths = np.zeros(count)
    for _ in range(NEWTON_STEPS):
        gradients, information = _derivatives(strengths, seating, lasted)
        gradient = np.bincount(seating.ravel(), gradients.ravel(), count) - PRIOR_PRECISION * strengths
        step = np.linalg.solve(information, gradient)
        strengths += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-10:
            break
    # A game's pairs are not independent, so this is the sandwich estimate, with a game as the unit.
    noise = _summed_outer(count, seating, gradients) + PRIOR_PRECISION * np.eye(count)
    inverse = np.linalg.inv(information)
    centring = np.eye(entrants, count) - np.pad(np.full(entrants, 1 / entrants), (0, count - entrants))
    variances = np.diag(centring @ inverse @ noise @ inverse @ centring.T)
    rated = AVERAGE + SCALE * centring @ strengths
    return rated.round(6), (SCALE * np.sqrt(variances.clip(0))).round(6)  # so that rounding errors break no ties
