"""Many games as a Gymnasium vector environment, stepped in one call to the rules."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ai.envs.adapter import Adapter
from game.core.kernel import Array
from game.core.view import PLAYING
from game.options.fields import Option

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
        self.adapter = adapter = Adapter(self.num_envs, encoding, opponent, render_mode, settings)
        self.render_mode = adapter.render_mode
        self.single_observation_space, self.single_action_space = adapter.observation_space, adapter.action_space
        self.observation_space = batch_space(adapter.observation_space, self.num_envs)
        self.action_space = batch_space(adapter.action_space, self.num_envs)

    def _info(self) -> dict[str, Any]:
        batch = self.adapter.batch
        facts = {"score": batch.scores[:, 0].copy()} | {name: batch.states[name].copy() for name in batch.engine.facts}
        return facts | {f"_{name}": np.ones(self.num_envs, np.bool_) for name in facts}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self.adapter.reset(self.adapter.batch.all_games, self.np_random)
        return self.adapter.observe(), self._info()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        adapter, batch, actions = self.adapter, self.adapter.batch, np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.min() < 0 or actions.max() >= adapter.encoding.outputs:
            raise ValueError(f"Expected {self.num_envs} actions, each from 0 to {adapter.encoding.outputs - 1}.")
        going = batch.endings[:, 0] == PLAYING
        batch.actions[:, 0] = adapter.latest.action_map[batch.all_games, actions]
        for rival, seats in adapter.rivals:
            batch.ask(rival, seats)
        batch.step(np.flatnonzero(going))
        adapter.reset(np.flatnonzero(~going), self.np_random)
        endings = batch.endings[:, 0]
        truncated = endings == (batch.engine.truncation or -1)
        rewards = batch.rewards[:, 0].astype(np.float64)
        return adapter.observe(), rewards, (endings != PLAYING) & ~truncated, truncated, self._info()

    def action_masks(self) -> Array:
        return self.adapter.masks(self.adapter.view)

    def render(self) -> Any:
        return tuple(self.adapter.render(game) for game in range(self.num_envs)) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        self.adapter.close()
