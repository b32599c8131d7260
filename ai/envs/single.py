"""One game as a Gymnasium environment. The agent sits in seat 0."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np

from ai.envs.adapter import RENDER_MODES, Adapter
from game.core.kernel import Array


class SingleEnv(gymnasium.Env[Array, Any]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 6}  # noqa: RUF012

    def __init__(
        self,
        encoding: str = "paper",
        opponent: str | Sequence[str] = "scripted",
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        self.adapter = adapter = Adapter(1, encoding, opponent, render_mode, settings)
        self.render_mode = adapter.render_mode
        self.observation_space, self.action_space = adapter.observation_space, adapter.action_space
        # A step takes a few microseconds, so whatever can be looked up once is.
        batch = adapter.batch
        self._table, self._outputs, self._truncation = batch, adapter.encoding.outputs, batch.engine.truncation
        taken = [(rival, np.flatnonzero(seats)) for rival, seats in adapter.rivals]
        self._rivals = [(rival, batch.view(np.zeros_like(seats), seats), seats) for rival, seats in taken]
        self._actions, self._meaning = batch.actions[0], adapter.latest.action_map[0]
        self._facts = [("score", batch.scores[:, 0]), *((name, batch.states[name]) for name in batch.engine.facts)]

    def _observe(self) -> tuple[Array, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        return self.adapter.observe()[0], {name: values.item(0) for name, values in self._facts}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self.adapter.reset(self._table.all_games, self.np_random)
        return self._observe()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        batch = self._table
        if not 0 <= action < self._outputs:
            raise ValueError(f"The action must be from 0 to {self._outputs - 1}, not {action!r}.")
        self._actions[0] = self._meaning[action]
        for rival, view, seats in self._rivals:  # the rules ignore what the dead choose
            self._actions[seats] = rival.act(view)
        batch.step(batch.all_games)
        observation, info = self._observe()
        ending = batch.endings.item(0)
        truncated = ending == self._truncation
        return observation, float(batch.rewards.item(0)), ending > 0 and not truncated, truncated, info

    def action_masks(self) -> Array:
        """True for each action that the look-ahead does not show to be fatal or idle. sb3-contrib reads this."""
        return self.adapter.masks(self.adapter.view)[0]

    def render(self) -> Any:
        return self.adapter.render()

    def close(self) -> None:
        self.adapter.close()
