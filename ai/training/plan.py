"""Everything that decides what a run learns, and the commands that say the same."""

import shlex
from dataclasses import dataclass, replace
from typing import Any

from ai.learners.config import Config
from ai.learners.registry import LEARNERS
from game.catalog import read_settings
from game.core.settings import Settings
from game.options.fields import SEED, Option, Options, show

BUDGET = Option(1, "Each run's generations, games or steps.", 1, 10**12)


@dataclass(frozen=True)
class Plan:
    settings: Settings
    config: Config
    seed: int
    budget: int  # the config's own, until the run is trained further

    @classmethod
    def of(cls, settings: Settings, config: Config, seed: int = 0) -> "Plan":
        config.check(settings)
        return cls(settings, config, SEED.read("seed", seed), config.budget)

    def stored(self) -> dict[str, Any]:
        return {
            "settings": self.settings.stored(),
            "learner": self.config.learner,
            "config": self.config.stored(),
            "seed": self.seed,
            "budget": self.budget,
        }

    @classmethod
    def read(cls, stored: dict[str, Any]) -> "Plan":
        config = LEARNERS[stored["learner"]].from_stored(stored["config"])
        plan = cls.of(read_settings(stored["settings"]), config, stored["seed"])
        return replace(plan, budget=BUDGET.read("budget", stored["budget"]))

    def commands(self) -> list[str]:
        """The commands that train this run."""
        words = ["fusefang", "train", self.settings.game, "--learner", self.config.learner, "--seed", str(self.seed)]
        further = (
            [f"fusefang resume RUN --{self.config.unit} {self.budget}"] if self.budget > self.config.budget else []
        )
        return [shlex.join(words + flags_of(self.settings) + flags_of(self.config)), *further]


def flags_of(options: Options) -> list[str]:
    words = []
    for name, about in options.options().items():
        value, flag = getattr(options, name), name.replace("_", "-")
        if name == "rules_version" and options == options.but(rules_version=0):
            continue
        if value != about.default and isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        elif value != about.default:
            words += [f"--{flag}", *(value if type(value) is tuple else [show(value)])]
    return words
