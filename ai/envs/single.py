"""One game as a Gymnasium environment. The agent sits in seat 0."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np

from ai.envs.arena import RENDER_MODES, Arena
from game.kernel import Array


class SingleEnv(gymnasium.Env[Array, Any]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 6}  # noqa: RUF012

    def __init__(
        self,
        encoding: str = "paper",
        opponent: str | Sequence[str] = "scripted",
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        self.arena = arena = Arena(1, encoding, opponent, render_mode, settings)
        self.render_mode = arena.render_mode
        self.observation_space, self.action_space = arena.observation_space, arena.action_space
        # A step takes a few microseconds, so whatever can be looked up once is.
        table = arena.table
        self._table, self._outputs, self._truncation = table, arena.encoding.outputs, table.engine.truncation
        taken = [(rival, np.flatnonzero(seats)) for rival, seats in arena.rivals]
        self._rivals = [(rival, table.view(np.zeros_like(seats), seats), seats) for rival, seats in taken]
        self._actions, self._meaning = table.actions[0], arena.sight.meaning[0]
        self._facts = [("score", table.scores[:, 0]), *((name, table.states[name]) for name in table.engine.facts)]

    def _observe(self) -> tuple[Array, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        return self.arena.observe()[0], {name: values.item(0) for name, values in self._facts}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self.arena.deal(self._table.everyone, self.np_random)
        return self._observe()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        table = self._table
        if not 0 <= action < self._outputs:
            raise ValueError(f"The action must be from 0 to {self._outputs - 1}, not {action!r}.")
        self._actions[0] = self._meaning[action]
        for rival, view, seats in self._rivals:  # the rules ignore what the dead choose
            self._actions[seats] = rival.act(view)
        table.step(table.everyone)
        observation, info = self._observe()
        ending = table.endings.item(0)
        truncated = ending == self._truncation
        return observation, float(table.rewards.item(0)), ending > 0 and not truncated, truncated, info

    def action_masks(self) -> Array:
        """True for each action that the look-ahead does not show to be fatal or idle. sb3-contrib reads this."""
        return self.arena.masks(self.arena.view)[0]

    def render(self) -> Any:
        return self.arena.render()

    def close(self) -> None:
        self.arena.close()
