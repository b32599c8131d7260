"""Many games as a Gymnasium vector environment, stepped in one call to the rules."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ai.envs.arena import Arena
from game.engine import PLAYING
from game.kernel import Array
from game.options import Option

NUM_ENVS = Option(1, "", 1, 65_536)


class BatchedEnv(VectorEnv[Any, Any, Any]):
    """A game that ends shows its real last observation, and is dealt anew by the next step."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 6, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        encoding: str = "paper",
        opponent: str | Sequence[str] = "scripted",
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        self.num_envs = NUM_ENVS.read("num_envs", num_envs)
        self.arena = arena = Arena(self.num_envs, encoding, opponent, render_mode, settings)
        self.render_mode = arena.render_mode
        self.single_observation_space, self.single_action_space = arena.observation_space, arena.action_space
        self.observation_space = batch_space(arena.observation_space, self.num_envs)
        self.action_space = batch_space(arena.action_space, self.num_envs)

    def _info(self) -> dict[str, Any]:
        table = self.arena.table
        facts = {"score": table.scores[:, 0].copy()} | {name: table.states[name].copy() for name in table.engine.facts}
        return facts | {f"_{name}": np.ones(self.num_envs, np.bool_) for name in facts}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self.arena.deal(self.arena.table.everyone, self.np_random)
        return self.arena.observe(), self._info()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        arena, table, actions = self.arena, self.arena.table, np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.min() < 0 or actions.max() >= arena.encoding.outputs:
            raise ValueError(f"Expected {self.num_envs} actions, each from 0 to {arena.encoding.outputs - 1}.")
        going = table.endings[:, 0] == PLAYING
        table.actions[:, 0] = arena.sight.meaning[table.everyone, actions]
        for rival, seats in arena.rivals:
            table.ask(rival, seats)
        table.step(np.flatnonzero(going))
        arena.deal(np.flatnonzero(~going), self.np_random)
        endings = table.endings[:, 0]
        truncated = endings == (table.engine.truncation or -1)
        rewards = table.rewards[:, 0].astype(np.float64)
        return arena.observe(), rewards, (endings != PLAYING) & ~truncated, truncated, self._info()

    def action_masks(self) -> Array:
        return self.arena.masks(self.arena.view)

    def render(self) -> Any:
        return tuple(self.arena.render(game) for game in range(self.num_envs)) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        self.arena.close()
