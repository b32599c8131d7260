"""A stricter mask: only the actions that still leave a way out if every close rival bombs right now."""

import numpy as np

from game.bomberman.encodings.rich import MAP_VALUES, STATUS_START
from game.bomberman.lookahead.action_features import FEATURES, WARY
from game.core.encoding import Observation
from game.core.kernel import Array
from game.core.view import View


def search(view: View, observation: Observation, action_mask: Array) -> Array:
    narrowed = action_mask & (observation.inputs[:, MAP_VALUES + WARY : STATUS_START : len(FEATURES)] > 0)
    return np.where(narrowed.any(axis=1, keepdims=True), narrowed, action_mask)
