"""The settings that the studies train with.

They are written out in full, in the form of the first release's `config.json`, and read as any old run is. So neither
a new option nor a changed default alters what a study trains, or what its runs are called.
"""

import json
import math
import zlib
from dataclasses import dataclass
from typing import Any

from ai.learners.config import Config
from ai.learners.dqn.config import DQN
from ai.learners.ppo.config import PPO
from ai.learners.qlearning.config import QLearning
from ai.training.plan import Plan
from game.catalog import read_settings

Stored = dict[str, Any]

THESIS_GAME = {"game": "bomberman", "rules": "thesis", "seats": 4}
QLEARNING_CONFIG: Stored = {
    "generations": 100, "training_games": 10_000, "test_games": 100, "hidden": 100, "initial_weights": 0.5,
    "learning_rate": 0.0001, "discount": 0.95, "epsilon": 0.3, "min_epsilon": 0.05, "td_epsilon": 0.2,
    "temperature": 200.0, "final_temperature": 1.0, "printed_ratio": False,
}  # fmt: skip
DQN_CONFIG: Stored = {
    "games": 400_000, "discount": 0.95, "epsilon": 1.0, "epsilon_decay": 0.9995, "min_epsilon": 0.05,
    "epsilon_boost": 0.15, "start_size": "6x5", "expand_at": 0.75, "batch": 32, "base_batches": 2,
    "memory_games": 5000, "test_every": 500, "test_games": 100, "depth": 30, "second_depth": 60, "dense": 128,
    "dropout": 0.1, "side_by_side": 25, "device": "cpu",
}  # fmt: skip
PPO_CONFIG: Stored = {
    "steps": 5_000_000, "opponent": ["scripted"], "also": [], "start_from": "", "mask": True, "hidden": 128,
    "layers": 2, "learning_rate": 0.004, "discount": 0.99, "smoothing": 0.95, "clip": 0.2, "entropy": 0.02,
    "step_reward": -0.01, "side_by_side": 256, "rollout": 32, "epochs": 2, "batch": 1024, "pool": 6,
    "expand_at": 0.75, "tests": 50, "test_games": 20, "device": "cpu",
}  # fmt: skip


@dataclass(frozen=True)
class Arm:
    """One of the methods that a study compares."""

    settings: Stored
    learner: type[Config]
    config: Stored
    axis: str  # the column of the curves that counts its training: games or total_steps
    test_every: int | None  # along the axis; None spreads the config's `tests` over the budget
    first_test: int | None = None  # a regular test that comes sooner than that

    @property
    def full_budget(self) -> int:
        return self.config[self.learner.unit]

    def _config_for(self, budget: int) -> Stored:
        return self.config | {self.learner.unit: budget}

    def plan(self, seed: int, budget: int) -> Plan:
        return Plan.of(read_settings(self.settings), self.learner.from_stored(self._config_for(budget)), seed)

    def digest(self, seed: int, budget: int) -> str:
        stored = {
            "settings": self.settings,
            "learner": self.learner.learner,
            "config": self._config_for(budget),
            "seed": seed,
            "budget": budget,
        }
        return f"{zlib.crc32(json.dumps(stored, sort_keys=True).encode()) & 0xFFFF:04x}"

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


def snake_board(size: str) -> Stored:
    return {"game": "snake", "size": size, "maze": "paper"}


def qlearning_arm(exploration: str) -> Arm:
    config: Stored = QLEARNING_CONFIG | {"exploration": exploration}
    return Arm(THESIS_GAME, QLearning, config, axis="games", test_every=config["training_games"])


def dqn_arm(size: str, curriculum: str, learning_rate: float, step_reward: float) -> Arm:
    config: Stored = DQN_CONFIG | {"curriculum": curriculum, "learning_rate": learning_rate, "step_reward": step_reward}
    return Arm(snake_board(size), DQN, config, axis="games", test_every=config["test_every"])


def ppo_arm(size: str, curriculum: str) -> Arm:
    config: Stored = PPO_CONFIG | {"curriculum": curriculum}
    first_update = config["side_by_side"] * config["rollout"]
    return Arm(snake_board(size), PPO, config, axis="total_steps", test_every=None, first_test=first_update)
