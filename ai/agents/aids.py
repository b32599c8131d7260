"""Hand-written help that a network may be given: an action mask, and a search that narrows it."""

import numpy as np

from game.core.encoding import Encoding, Observation
from game.core.kernel import Array
from game.core.settings import Settings
from game.core.view import View


def aided_mask(
    settings: Settings, encoding: Encoding, view: View, observation: Observation, search: bool = False
) -> Array:
    """For each of the observation's outputs, whether the look-ahead allows it. Any encoding can borrow this."""
    rich_encoding = settings.encoding("rich")
    rich = observation if encoding is rich_encoding else rich_encoding.observe(view)
    action_mask = settings.engine.search(view, rich, rich.action_mask) if search else rich.action_mask
    if rich is observation:
        return action_mask
    rows = np.arange(len(action_mask))[:, None]
    by_action = np.zeros((len(action_mask), len(settings.actions)), np.bool_)
    by_action[rows, rich.action_map] = action_mask
    return by_action[rows, observation.action_map]
