"""The Snake paper's incrementally expanding environment (its section III-E)."""

import math
from typing import TypeVar

from game.core.evaluation import Results
from game.core.settings import Settings

Game = TypeVar("Game", bound=Settings)


def boards(curriculum: str, settings: Game) -> list[Game]:
    """The boards to train on, in order."""
    return settings.stages() if curriculum == "iee" else [settings]


def mastered(test: Results, share: float) -> bool:
    """Whether the test games' mean length reached `share` of their mean open area, rounded down.

    Against rivals, whether it won that share of them.
    """
    if test.settings.has_opponents:
        return bool(test.measures["win_rate"].mean() >= share)
    length = test.measures["length"]
    open_area = (length / test.measures["fill"]).round()
    return bool(length.mean() >= math.floor(share * open_area.mean()))
