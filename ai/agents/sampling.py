"""From a network's outputs to actions."""

import numpy as np

from game.core.kernel import Array


def softmax(scores: Array, action_mask: Array) -> Array:
    scores = np.where(action_mask, scores, -np.inf)
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def sample(chances: Array, draws: Array) -> Array:
    """The column of each row that its uniform draw falls in."""
    totals = chances.cumsum(axis=1)
    return np.asarray((totals > draws[:, None] * totals[:, -1:]).argmax(axis=1))
