"""A rule set is a row of data. A change to one is a new row, so that what was played under the old stays true."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, eq=False, kw_only=True)
class RuleSet:
    """Each game adds `rules`, the numbers that its kernels read."""

    points: Mapping[str, int]  # what each event scores; one that is not named scores nothing
    reward: Mapping[str, float]  # what each earns a learner that asks for nothing else
    how_to_play: tuple[str, ...]
    rounds: int = 1  # wins that take a casual match by default
    # Bots must vary their play: on a symmetric board, copies of one policy mirror each other.
    needs_chance: bool = False
