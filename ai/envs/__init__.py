"""Gymnasium and PettingZoo environments. Importing this registers `FuseFang/Bomberman-v0` and `FuseFang/Snake-v0`."""

import gymnasium

from ai.envs.adapter import V0_RULES
from ai.envs.parallel import bomberman_parallel_env
from game.catalog import GAMES

__all__ = ["bomberman_parallel_env"]

for _settings_class in GAMES.values():
    gymnasium.register(
        f"FuseFang/{_settings_class.title}-v0",
        entry_point="ai.envs.single:SingleEnv",
        vector_entry_point="ai.envs.vector:BatchedEnv",
        kwargs={"game": _settings_class.game, "rules_version": V0_RULES},
    )
