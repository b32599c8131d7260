"""What a game offers to everything that plays, draws or learns it.

Every game's state has the fields `width`, `height`, `turn`, `over` and `reward_weights`, and for each seat `x`, `y`,
`score`, `ending`, and the last turn's `events` and `reward`. An ending of 0 means still playing, and 1 a win.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from game.core.encoding import Observation
from game.core.habits import Habits
from game.core.kernel import Array
from game.core.view import View


@dataclass(frozen=True)
class Engine:
    state: np.dtype[Any]
    first_layout: np.dtype[Any]  # of the state, in checkpoints from release 0.1.0
    # kernel(states, world_rngs, player_rngs, games, seeds)
    reset: Callable[..., None]
    # kernel(states, world_rngs, games, actions by game and seat)
    step: Callable[..., None]
    # (settings, one of their scripts) -> kernel(states, player_rngs, games, seats) -> actions
    script: Callable[[Any, str], Callable[..., Array]]
    # What each seat does when its player gives no order.
    default_action: Callable[[View], Array]
    # (states, seats) -> each of `Settings.measures`, for every game
    measure: Callable[[Array, Array], dict[str, Array]]
    # The view less the threats that an inattentive player misses, each with the given chance. None if there are none.
    hide_threats: Callable[[View, float], View] | None
    # The view as someone takes it in who needs this many turns to react to others. None if nobody else can act.
    delay: Callable[[View, int], View] | None
    # (view, its `rich` observation, action mask) -> a narrower mask, found by looking further ahead
    search: Callable[[View, Observation, Array], Array]
    # (state, seat) -> a state for each tile's what-if, and the tiles' x and y; the sentence says what changed
    what_ifs: Callable[[Any, int], tuple[Array, Array, Array]]
    what_if: str
    # Points that a person loses by quitting, which counts as a death.
    forfeit: Callable[[Any], int]
    # The ending that only a time limit brings about, after which learners still bootstrap.
    truncation: int | None
    # A typical large return, by which learners scale rewards.
    return_scale: float
    # Fields of the state that environments report beside the score.
    facts: tuple[str, ...]
    # (view, its `rich` observation, habits) -> what to add to each output's logit. None if bots have no habits here.
    leanings: Callable[[View, Observation, Habits], Array] | None = None
    # (settings, a player for each seat, seeds) -> figures for whole rounds, and under "seats" for each player
    measure_rounds: Callable[..., dict[str, Any]] | None = None
