"""Where PPO's defaults differ from those in its config. docs/training.md gives the reasons and the results."""

from typing import Any

# With no aids, by the name of the rule set's folder of bots.
BY_RULE_SET: dict[str, dict[str, Any]] = {
    "thesis": {"learning_rate": 0.005, "initial_scale": 0.3, "entropy": 0.05},
    "arcade": {"reward": ("crate=30", "item=30", "kill=200"), "death_ramp": 0.25, "discount": 0.99, "smoothing": 0.8},
    "duel": {"step_reward": 0.0, "discount": 0.99, "smoothing": 0.8, "entropy": 0.02, "batch": 1024, "epochs": 1},
    "snake": {
        "reward": ("golden=1", "death=-10"),
        "learning_rate": 0.003,
        "discount": 0.997,
        "rollout": 16,
        "batch": 1024,
        "epochs": 1,
    },
}
# Under the `rich` encoding, for every rule set.
AIDED: dict[str, Any] = {
    "mask": True,
    "optimiser": "adam",
    "later_hidden": 0,
    "discount": 0.99,
    "smoothing": 0.95,
    "entropy": 0.02,
    "batch": 1024,
}
