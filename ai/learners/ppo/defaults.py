"""Where PPO's defaults differ from those in its config. docs/training.md gives the reasons and the results."""

from typing import Any

# With no aids, by the name of the rule set's folder of bots.
BY_RULE_SET: dict[str, dict[str, Any]] = {
    "arcade": {"steps": 10_000_000, "reward": ("crate=20", "item=40"), "death_ramp": 0.5},
    "snake": {"reward": ("golden=1", "death=-10"), "learning_rate": 0.003, "discount": 0.997, "epochs": 1},
}
# Under the `rich` encoding, for every rule set.
AIDED: dict[str, Any] = {
    "mask": True,
    "optimiser": "adam",
    "later_hidden": 0,
    "discount": 0.99,
    "smoothing": 0.95,
    "entropy": 0.02,
    "rollout": 32,
}
