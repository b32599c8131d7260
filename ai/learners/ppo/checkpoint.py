"""The versions of what PPO keeps in a checkpoint."""

from typing import NamedTuple

import numpy as np

from ai.learners.learner import prefixed, under
from game.core.batch import GameBatch
from game.core.kernel import Array
from game.storage.formats import Format


class Saved(NamedTuple):
    arrays: dict[str, Array]
    batch: GameBatch  # that its games will go into


def _name_the_fields(saved: Saved) -> Saved:
    """Version 1 held its games in progress as raw bytes."""
    old = under("table", saved.arrays)
    states = old["states"].view(saved.batch.engine.first_layout)
    games = {name: states[name] for name in states.dtype.names or ()}
    games |= {"world_rngs": old["luck"].view(np.uint64), "player_rngs": old["streams"].view(np.uint64)}
    arrays = saved.arrays | prefixed("games", games) | {"seats": old["seats"], "seating": old["seating"]}
    return saved._replace(arrays=arrays)


FORMAT = Format("PPO checkpoint", migrations=(_name_the_fields,))
