"""What a sweep is made of: arms, each trained once for every seed."""

import json
import math
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ai.learners.config import Config
from ai.training.plan import Plan
from game.catalog import read_settings
from game.core.settings import Settings

Stored = dict[str, Any]
FINAL_GAMES = 500  # fresh ones, on which each run is measured when it has finished
STEM_LENGTH = 36  # of a run's name, which leaves room for its seed and digest


def checksum(text: str) -> str:
    """Eight hexadecimal digits."""
    return f"{zlib.crc32(text.encode()):08x}"


@dataclass(frozen=True)
class Arm:
    """One of the ways to train that are compared. It is kept in the form of a `config.json`, and read as one."""

    settings: Stored
    learner: type[Config]
    config: Stored
    axis: str  # the column of the curves that counts its training: games or total_steps
    players: dict[str, str] = field(default_factory=dict)  # each opponent's and starting bot's edition, by name
    test_every: int | None = 1  # along the axis; 1 keeps every test, and None spreads the config's `tests` evenly
    first_test: int | None = 0  # a regular test that comes sooner than that

    @classmethod
    def of(cls, settings: Settings, config: Config, players: dict[str, str]) -> "Arm":
        axis = "total_steps" if config.unit == "steps" else "games"
        return cls(settings.stored(), type(config), config.stored(), axis, players)

    @property
    def full_budget(self) -> int:
        return self.config[self.learner.unit]

    def _config_for(self, budget: int) -> Stored:
        return self.config | {self.learner.unit: budget}

    def plan(self, seed: int, budget: int | None = None) -> Plan:
        config = self.learner.from_stored(self._config_for(budget or self.full_budget))
        return Plan.of(read_settings(self.settings), config, seed)

    def digest(self, seed: int, budget: int) -> str:
        stored: Stored = {
            "settings": self.settings,
            "learner": self.learner.learner,
            "config": self._config_for(budget),
            "seed": seed,
            "budget": budget,
        }
        if self.players:
            stored["players"] = self.players
        return checksum(json.dumps(stored, sort_keys=True))[-4:]

    def regular_tests(self, curve: list[dict[str, float]], budget: int) -> list[dict[str, float]]:
        """Without the extra early tests, which would weigh the start of a run more than the rest."""
        period = self.test_every or math.ceil(budget / self.config["tests"])
        kept = []
        periods_before = 0.0
        for test in curve:
            periods = test[self.axis] // period
            if periods > periods_before or test[self.axis] == self.first_test or test is curve[-1]:
                kept.append(test)
            periods_before = periods
        return kept


def name_stem(text: str) -> str:
    """As part of a folder's name. Where that loses something, a digest of the whole keeps two texts apart."""
    words = re.sub(r",? ", "-", text)
    if len(words) <= STEM_LENGTH and re.fullmatch(r"[\w.=+-]+", words):
        return words
    return f"{re.sub(r'[^A-Za-z0-9.=+-]', '_', words)[: STEM_LENGTH - 7]}-{checksum(text)[-6:]}"


@dataclass(frozen=True, kw_only=True)
class Part:
    """Arms that are compared with each other."""

    name: str
    title: str
    arms: dict[str, Arm]
    figures: tuple[str, ...]  # the files that its report draws
    prefix: str = ""  # of its runs' names
    seconds: float | None = None  # that one run took on one fast core, roughly
    common_board: Settings | None = None  # where every arm is also tested; None takes each arm's own settings
    note: str = ""  # for its report

    @property
    def first_arm(self) -> Arm:
        return next(iter(self.arms.values()))

    @property
    def axis(self) -> str:
        """Along which all its arms can be drawn."""
        axes = {arm.axis for arm in self.arms.values()}
        return axes.pop() if len(axes) == 1 else "total_steps"

    def run_name(self, arm: str, seed: int, budget: int) -> str:
        """Ends in a digest of the settings, so that sweeps share a run only if it is the same."""
        return f"{name_stem(self.prefix + arm)}-s{seed}-{self.arms[arm].digest(seed, budget)}"

    def trials(self, seeds: range, arms: Sequence[str] = (), budget: int | None = None) -> list["Trial"]:
        """Seed by seed, so that a sweep that is cut short has all its arms."""
        return [Trial(self, arm, self.arms[arm].plan(seed, budget)) for seed in seeds for arm in arms or self.arms]


@dataclass(frozen=True)
class Trial:
    """One run of a sweep."""

    part: Part
    arm: str
    plan: Plan

    @property
    def name(self) -> str:
        return self.part.run_name(self.arm, self.plan.seed, self.plan.budget)

    @property
    def seconds(self) -> float | None:
        if self.part.seconds is None:
            return None
        return self.part.seconds * self.plan.budget / self.part.arms[self.arm].full_budget
