"""Everything that decides what a run learns, and the commands that say the same."""

import shlex
from dataclasses import dataclass, replace
from typing import Any

from ai.learners.config import Config
from ai.learners.registry import LEARNERS
from ai.training.foreign import ForeignConfig, foreign_config
from game.catalog import read_settings
from game.core.settings import Settings
from game.options.fields import SEED, Option, Options, show
from game.options.flags import flag_of

BUDGET = Option(1, "Each run's generations, games or steps.", 1, 10**12)


@dataclass(frozen=True)
class Plan:
    settings: Settings
    config: Config
    seed: int
    budget: int  # the config's own, until the run is trained further
    encoding_version: int = 1  # of the one that its learner sees

    @classmethod
    def of(cls, settings: Settings, config: Config, seed: int = 0) -> "Plan":
        config.check(settings)
        return cls(settings, config, SEED.read("seed", seed), config.budget, settings.encodings[config.encoding])

    def stored(self) -> dict[str, Any]:
        return {
            "settings": self.settings.stored(),
            "learner": self.config.learner,
            "config": self.config.stored(),
            "seed": self.seed,
            "budget": self.budget,
            "encoding_version": self.encoding_version,
        }

    @classmethod
    def read(cls, stored: dict[str, Any]) -> "Plan":
        budget = BUDGET.read("budget", stored["budget"])
        settings = read_settings(stored["settings"])
        if stored["learner"] in LEARNERS:
            config = LEARNERS[stored["learner"]].from_stored(stored["config"])
        else:
            config = foreign_config(stored["learner"], stored["config"], budget, settings)
        plan = cls.of(settings, config, stored["seed"])
        return replace(plan, budget=budget, encoding_version=int(stored.get("encoding_version", 1)))

    @property
    def is_foreign(self) -> bool:
        """Whether its learner is one that this program does not have."""
        return isinstance(self.config, ForeignConfig)

    def commands(self) -> list[str]:
        """The commands that train this run."""
        if self.is_foreign:
            return []
        words = ["fusefang", "train", self.settings.game, "--learner", self.config.learner, "--seed", str(self.seed)]
        words += flags_of(self.settings)
        words += flags_of(self.config, self.config.defaults(self.settings))
        commands = [shlex.join(words)]
        if self.budget > self.config.budget:
            commands.append(f"fusefang resume RUN --{self.config.unit} {self.budget}")
        return commands


def flags_of(options: Options, defaults: Options | None = None) -> list[str]:
    """The flags that give these options, leaving out those at their defaults."""
    words = []
    for name, option in options.options().items():
        value = getattr(options, name)
        if value == getattr(defaults, name, option.default):
            continue
        if name == "rules_version" and options == options.but(rules_version=0):  # the newest is the default
            continue
        if isinstance(value, bool):
            words.append(flag_of(name if value else f"no_{name}"))
        elif type(value) is tuple:  # a list of values, which a Size is not
            words += [flag_of(name), *value]
        else:
            words += [flag_of(name), show(value)]
    return words
