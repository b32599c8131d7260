"""Imitation's settings."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from ai.learners.config import Config
from ai.learners.ppo.config import PPO
from game.core.settings import Settings
from game.options.fields import option

if TYPE_CHECKING:
    from ai.learners.learner import PlayerLoader

LAYER_OPTIONS = ("hidden", "later_hidden", "layers")


def _as_for_ppo(name: str) -> Any:
    about = PPO.options()[name]
    return option(about.default, about.meaning, about.low, about.high)


@dataclass(frozen=True)
class Imitation(Config):
    people: tuple[str, ...] = option((), "Whose saved games it learns from. With nobody named, everyone's.")
    steps: int = option(25_000, "Recorded moves to study, repeats included.", 1, 10**12)
    held_out: float = option(0.2, "The share of the games, at least one, that is kept to measure agreement.", 0, 0.5)
    mirror: bool = option(True, "Also learn from each move's mirror images.")
    sparsity: float = option(0.5, "How hard it is pushed to ignore inputs, the far ones most (group lasso).", 0, 100)
    hidden: int = _as_for_ppo("hidden")
    later_hidden: int = _as_for_ppo("later_hidden")
    layers: int = _as_for_ppo("layers")
    learning_rate: float = option(0.003, "The step size at the start. It falls to a twentieth.", 1e-12, 100)
    discount: float = _as_for_ppo("discount")
    batch: int = option(128, "Moves in a gradient step.", 2, 65_536)
    tests: int = option(10, "Evenly spaced tests over the run. A few more come early on.", 1, 1_000_000)
    test_games: int = _as_for_ppo("test_games")

    learner = "imitation"
    title = "Imitation"
    about = "Learns in seconds to copy the moves in people's saved games. All settings says whose."
    implementation = "ai.learners.imitation.learner"
    unit = "steps"
    method = "people"
    encoding = "board"

    @classmethod
    def for_game(cls, settings: Settings, given: Mapping[str, Any] | None = None) -> Self:
        """With the network and the discount that PPO has here, so that it can go on from the bot."""
        ppo = PPO.for_game(settings)
        shared = {name: getattr(ppo, name) for name in (*LAYER_OPTIONS, "discount")}
        return cls.of(shared | dict(given or {}))

    @property
    def hidden_sizes(self) -> list[int]:
        return PPO.of({name: getattr(self, name) for name in LAYER_OPTIONS}).hidden_sizes

    def check_ready(self, settings: Settings, load_player: "PlayerLoader") -> None:
        from ai.learners.imitation.demonstrations import enough_demonstrations

        super().check_ready(settings, load_player)
        enough_demonstrations(settings, self.people)

    def data_editions(self, settings: Settings) -> dict[str, str]:
        from ai.learners.imitation.demonstrations import enough_demonstrations

        games = [(game.replay.setup.seed, game.moves) for game in enough_demonstrations(settings, self.people)]
        return {"saved games": hashlib.sha256(repr(games).encode()).hexdigest()}

    def unused(self, settings: Settings) -> dict[str, str]:
        return {"later_hidden": "there is one hidden layer"} if self.layers == 1 else {}

    def describe(self, settings: Settings) -> str:
        return f"{self.title} of {', '.join(self.people) or 'everyone'}"
