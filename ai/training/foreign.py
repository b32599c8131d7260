"""Stands in for the config of a learner that this program does not have, so that its runs can be looked at."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, make_dataclass
from typing import Any

from ai.learners.config import Config
from game.core.settings import Settings
from game.options.errors import pick
from game.options.fields import option
from game.storage.names import tidy_name

UNITS = ("steps", "games", "generations")
WATCHED = "your own"  # the learner of every run that `ai.envs.Watched` makes


@dataclass(frozen=True)
class ForeignConfig(Config):
    """Its options are the budget and what it saw. The rest stay in the run's file, which we never rewrite."""

    encoding: str = option("paper", "What it sees.")
    aids_used: tuple[str, ...] = option((), "The hand-written help that its environment gave it.")

    @property
    def watched(self) -> bool:
        """If so, its curves come from its training episodes, and not from tests."""
        return self.learner == WATCHED

    def aids(self, settings: Settings) -> tuple[str, ...]:
        return self.aids_used

    def check(self, settings: Settings) -> None:
        """Its own program has judged which games it can learn."""

    def describe(self, settings: Settings) -> str:
        return "your own learner, in its training episodes" if self.watched else self.title


@functools.cache
def _config_class(learner: str, unit: str) -> type[Config]:
    return make_dataclass(
        "ForeignConfig",
        [(unit, int, option(1, "The budget.", 1, 10**12))],
        bases=(ForeignConfig,),
        namespace={"learner": learner, "title": learner, "unit": unit, "method": "learner"},
        frozen=True,
    )


def foreign_config(learner: str, stored: Mapping[str, Any], budget: int, settings: Settings) -> Config:
    """The budget is counted in the first of `UNITS` that its options name, or else in steps."""
    unit = next((unit for unit in UNITS if unit in stored), "steps")
    kind = _config_class(tidy_name(learner), unit)
    if learner == WATCHED:
        return kind.of({**stored, unit: budget, "encoding": pick(stored["encoding"], settings.encodings, "encoding")})
    return kind.of({unit: budget})
