"""Stands in for the config of a learner that this program does not have, so that its runs can be looked at."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, make_dataclass
from typing import Any

from ai.learners.config import Config
from game.core.settings import Settings
from game.options.fields import option
from game.storage.names import tidy_name

UNITS = ("steps", "games", "generations")


@dataclass(frozen=True)
class ForeignConfig(Config):
    """Its one option is the budget. The rest stay in the run's file, which is never rewritten."""

    def check(self, settings: Settings) -> None:
        """Its own program has judged which games it can learn."""

    def describe(self, settings: Settings) -> str:
        return self.title


@functools.cache
def _config_class(learner: str, unit: str) -> type[Config]:
    return make_dataclass(
        "ForeignConfig",
        [(unit, int, option(1, "The budget.", 1, 10**12))],
        bases=(ForeignConfig,),
        namespace={"learner": learner, "title": learner, "unit": unit, "method": "learner"},
        frozen=True,
    )


def foreign_config(learner: str, stored: Mapping[str, Any], budget: int) -> Config:
    """The budget is counted in the first of `UNITS` that its options name, or else in steps."""
    unit = next((unit for unit in UNITS if unit in stored), "steps")
    return _config_class(tidy_name(learner), unit).of({unit: budget})
