"""Gymnasium and PettingZoo environments. Importing this registers the `FuseFang/` ones."""

import gymnasium

from ai.envs.adapter import V0_RULES
from ai.envs.parallel import bomberman_parallel_env, snake_parallel_env
from ai.envs.watching.wrappers import Watched
from game.catalog import GAMES

__all__ = ["Watched", "bomberman_parallel_env", "snake_parallel_env"]


def _register(name: str, **settings: object) -> None:
    gymnasium.register(
        f"FuseFang/{name}",
        entry_point="ai.envs.single:SingleEnv",
        vector_entry_point="ai.envs.vector:BatchedEnv",
        kwargs=settings,
    )


for _settings_class in GAMES.values():
    _register(f"{_settings_class.title}-v0", game=_settings_class.game, rules_version=V0_RULES)
_register("Bomberman-v1", game="bomberman", rules_up_to=2)
# Gymnasium warns that v0 is out of date if it finds a later version, and some programs make warnings errors. Here v0
# is another game and not a worse one. An environment that is made takes its version from the name again.
gymnasium.spec("FuseFang/Bomberman-v1").version = None
