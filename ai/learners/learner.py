"""What the trainer needs from a learner."""

import importlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

from ai.bots import Bot
from ai.learners.configs import Config
from game.evaluation import Results
from game.kernel import Array
from game.settings import Settings


@dataclass(frozen=True)
class Progress:
    spent: int  # of the budget, in the config's unit
    games: int
    steps: int
    board: Settings  # what it trains on now
    test: Results | None = None
    gauges: dict[str, float] = field(default_factory=dict)  # such as ε; logged with each test


class Learner(Protocol):
    def train(self, budget: int) -> Iterator[Progress]:
        """Yields several times a second, each time at a point from which `state` can resume it exactly."""

    def state(self) -> tuple[dict[str, Array], dict[str, Any]]:
        """Arrays, and counters that JSON can hold."""

    def restore(self, arrays: dict[str, Array], counters: dict[str, Any]) -> None: ...

    def bot(self) -> Bot:
        """A copy of the present weights."""


def make_learner(settings: Settings, config: Config, seed: int) -> Learner:
    """Imports the learner only now, since two of them load torch."""
    learner: Learner = importlib.import_module(f"ai.learners.{config.learner}").Learner(settings, config, seed)
    return learner
