"""Q-learning's settings. The defaults are the thesis's."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Self

from ai.learners.config import Config
from ai.learners.qlearning.exploration import EXPLORATIONS, Method, greedy
from ai.learners.qlearning.own_method.source import SETTINGS, inputs_of
from ai.learners.user_code import ChoiceOrCode, UserCode, check_allowed, code_in
from game.bomberman.settings import Bomberman
from game.core.settings import Settings
from game.options.errors import UserError, pick
from game.options.fields import option

if TYPE_CHECKING:
    from ai.learners.learner import PlayerLoader

EXPLORATION = ChoiceOrCode(
    "max-boltzmann", "How it picks actions while it trains. FILE.py is your own method.", choices=tuple(EXPLORATIONS)
)


@dataclass(frozen=True)
class QLearning(Config):
    exploration: str | UserCode = field(default=EXPLORATION.default, metadata={"option": EXPLORATION})
    generations: int = option(100, "Rounds of training games, each followed by a test.", 1, 1_000_000, paper=True)
    training_games: int = option(10_000, "Games in a generation.", 1, 10_000_000, paper=True)
    test_games: int = option(100, "Greedy games, without learning, after each generation.", 1, 100_000, paper=True)
    hidden: int = option(100, "Sigmoid units in the hidden layer.", 1, 1024, paper=True)
    initial_weights: float = option(0.5, "Weights and biases start uniform within ± this.", 0, 10, paper=True)
    learning_rate: float = option(0.0001, "Size of the gradient step after every turn.", 1e-12, 100, paper=True)
    discount: float = option(0.95, "γ: what a reward is worth for each turn that it is later.", 0, 1, paper=True)
    epsilon: float = option(0.3, "ε: the chance of an exploratory action, or its starting value.", 0, 1, paper=True)
    min_epsilon: float = option(0.05, "The floor for ε where it changes.", 0, 1, paper=True)
    td_epsilon: float = option(0.2, "ε under td-error.", 0, 1, paper=True)
    temperature: float = option(200.0, "Boltzmann temperature in the first generation.", 0.001, 1e6, paper=True)
    final_temperature: float = option(1.0, "Boltzmann temperature in the last.", 0.001, 1e6, paper=True)
    printed_ratio: bool = option(False, "Set the error-driven ε by equation 4.1 as printed, not one minus it.")

    learner = "qlearning"
    title = "Q-learning"
    about = "The Bomberman thesis's learner: a million games, in under a minute."
    implementation = "ai.learners.qlearning.learner"
    unit = "generations"
    method = "exploration"

    @property
    def exploration_method(self) -> Method:
        """A user's method has no ε that the program knows of, so to the viewer it looks greedy."""
        if isinstance(self.exploration, str):
            return EXPLORATIONS[self.exploration]
        inputs = inputs_of(self.exploration)
        return Method(greedy, tuple(name for name in inputs if name in SETTINGS), "error_ranges" in inputs)

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        """A stored config holds a file's text, and never sends us to a path."""
        if isinstance(name := stored.get("exploration"), str):
            pick(name, EXPLORATIONS, "exploration")
        return super().from_stored(stored)

    def stored(self) -> dict[str, Any]:
        return super().stored() | {name: asdict(code) for name, code in code_in(self).items()}

    def check_ready(self, settings: Settings, load_player: "PlayerLoader") -> None:
        super().check_ready(settings, load_player)
        if isinstance(self.exploration, UserCode):
            check_allowed(self, f"train {settings.game} --learner {self.learner}")
            from ai.learners.qlearning.own_method.compiled import compiled

            compiled(self.exploration)

    def check(self, settings: Settings) -> None:
        if not (isinstance(settings, Bomberman) and settings.rules == "thesis"):
            raise UserError("qlearning plays Bomberman under the thesis rules only. Use --learner ppo.")
        super().check(settings)

    def unused(self, settings: Settings) -> dict[str, str]:
        others = [name for name in SETTINGS if name not in self.exploration_method.settings]
        return dict.fromkeys(others, f"{self.exploration} does not use it")
