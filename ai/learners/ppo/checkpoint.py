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


def _seat_the_snake(saved: Saved) -> Saved:
    """Version 2 held Snake's games with no seat axis, and with the number under the head in place of `cleared`."""
    games = under("games", saved.arrays)
    if "head" not in games:
        return saved
    games["cleared"] = games["head"] - games["length"]
    games.pop("events", None)  # of the last step, which nothing reads again
    for name, live in saved.batch.state_dict().items():
        if name in games and games[name].ndim < live.ndim:
            seated = np.zeros_like(live)
            seated[:, 0] = games[name]
            games[name] = seated
    others = {name: array for name, array in saved.arrays.items() if not name.startswith("games/")}
    return saved._replace(arrays=others | prefixed("games", games))


FORMAT = Format("PPO checkpoint", migrations=(_name_the_fields, _seat_the_snake))
