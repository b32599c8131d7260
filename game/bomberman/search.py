"""A stricter mask: only the actions that still leave a way out if every close rival bombs right now."""

import numpy as np

from game.bomberman.outlook import OUTLOOK, WARY
from game.bomberman.rich import MAP_VALUES, STATUS_START
from game.engine import Sight, View
from game.kernel import Array


def search(view: View, sight: Sight, allowed: Array) -> Array:
    narrowed = allowed & (sight.observation[:, MAP_VALUES + WARY : STATUS_START : len(OUTLOOK)] > 0)
    return np.where(narrowed.any(axis=1, keepdims=True), narrowed, allowed)
