"""What the trainer needs from a learner."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

from ai.agents.bot import Bot
from game.core.evaluation import Results
from game.core.kernel import Array
from game.core.players import Player
from game.core.settings import Settings

PlayerLoader = Callable[[str, Settings], Player]


@dataclass(frozen=True)
class Progress:
    spent: int  # of the budget, in the config's unit
    games: int
    steps: int
    board: Settings  # what it trains on now
    test: Results | None = None
    metrics: dict[str, float] = field(default_factory=dict)  # such as ε; logged with each test


class Learner(Protocol):
    def train(self, budget: int) -> Iterator[Progress]:
        """Yields several times a second, each time at a point from which `state` can resume it exactly."""

    def state(self) -> tuple[dict[str, Array], dict[str, Any]]:
        """Arrays, and counters that JSON can hold."""

    def restore(self, arrays: dict[str, Array], counters: dict[str, Any]) -> None: ...

    def bot(self) -> Bot:
        """A copy of the present weights."""
