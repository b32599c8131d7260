"""What the trainer needs from a learner."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from ai.agents.bot import Bot
from game.core.evaluation import Results, evaluate
from game.core.kernel import Array
from game.core.players import Player, Script
from game.core.rng import game_seeds
from game.core.settings import Settings

PlayerLoader = Callable[[str, Settings], Player]
DENSEST = 8  # tests in the first period, were they all as close as the first few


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


def run_test(bot: Bot, seed: int, games: int, first: int) -> Results:
    """On its own board against `scripted`, from game number `first` of the run's sequence of test games."""
    board = bot.spec.board
    return evaluate(board, bot, [Script(board, "scripted")], game_seeds("test", seed, games, first))


def next_test(done: int, period: int) -> int:
    """Most is learned early. So tests come at ⅛, ¼, ⅜, ½, ¾, 1, 1½ and 2 periods, and then after each."""
    parts = 1
    while parts < DENSEST and period > parts * done / 2:
        parts *= 2
    return -(-(done * parts // period + 1) * period // parts)


def prefixed(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    """The reverse of `prefixed`."""
    return {name.split("/", 1)[1]: array for name, array in arrays.items() if name.startswith(f"{prefix}/")}
