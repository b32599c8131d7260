"""The Snake paper's incrementally expanding environment (its section III-E)."""

import math

from game.core.evaluation import Results
from game.core.settings import Settings


def boards(curriculum: str, settings: Settings) -> list[Settings]:
    """The boards to train on, in order."""
    return settings.stages() if curriculum == "iee" else [settings]


def mastered(test: Results, share: float) -> bool:
    """Whether the test games' mean length reached `share` of their mean open area, rounded down."""
    length, fill = test.measures["length"], test.measures["fill"]
    return bool(length.mean() >= math.floor(share * (length / fill).round().mean()))
