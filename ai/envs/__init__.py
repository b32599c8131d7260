"""Gymnasium and PettingZoo environments. Importing this registers `FuseFang/Bomberman-v0` and `FuseFang/Snake-v0`."""

import gymnasium

from ai.envs.parallel import bomberman_parallel_env
from game.catalog import GAMES

__all__ = ["bomberman_parallel_env"]

for _kind in GAMES.values():
    gymnasium.register(
        f"FuseFang/{_kind.title}-v0",
        entry_point="ai.envs.single:SingleEnv",
        vector_entry_point="ai.envs.vector:BatchedEnv",
        kwargs={"game": _kind.game},
    )
