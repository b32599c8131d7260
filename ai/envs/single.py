"""One game as a Gymnasium environment. The agent sits in seat 0."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np

from ai.envs.adapter import RENDER_MODES, Adapter, Recordable, draw_seeds
from game.core.encoding import Observation
from game.core.kernel import Array
from game.core.view import PLAYING


class NamedEvents(dict[bytes, dict[str, int]]):
    """A turn's counts, a byte each, with their names. Few combinations occur, so each is worked out once."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names

    def __missing__(self, counts: bytes) -> dict[str, int]:
        self[counts] = dict(zip(self.names, counts, strict=True))
        return self[counts]


class Lookups:
    """Views and arguments for the kernels. A step takes a few microseconds, so whatever can be looked up once is."""

    def __init__(self, adapter: Adapter, latest: Observation) -> None:
        batch = adapter.batch
        self.adapter = adapter
        self.latest = latest
        self.outputs = adapter.encoding.outputs
        self.truncation = batch.engine.truncation
        self.actions = batch.actions[0]
        self.action_map = latest.action_map[0]
        self.observation = latest.inputs.reshape(adapter.encoding.shape)
        self.fill = adapter.encoding.fill
        self.fill_arguments = (batch.states, batch.all_games, np.zeros(1, np.int64), *latest)
        self.info_columns = list(adapter.info_columns().items())
        self.named_events = NamedEvents(adapter.settings.events)
        self.events = batch.events[0, 0]
        self.opponents = []
        for opponent in adapter.opponents:
            seats = np.flatnonzero(opponent.seats)
            self.opponents.append((opponent.player.act, batch.view(np.zeros_like(seats), seats), seats))

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy takes new views of the copied arrays."""
        return Lookups, (self.adapter, self.latest)


class SingleEnv(Recordable, gymnasium.Env[Array, Any]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 6}  # noqa: RUF012

    def __init__(
        self,
        encoding: str = "paper",
        opponent: str | Sequence[str] = "scripted",
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        self.adapter = Adapter(1, encoding, opponent, render_mode, settings)
        self.render_mode = self.adapter.render_mode
        self.observation_space = self.adapter.observation_space
        self.action_space = self.adapter.action_space
        self._lookups = Lookups(self.adapter, self.adapter.encoding.blank(1))

    def _observe(self) -> tuple[Array, dict[str, Any]]:
        lookups = self._lookups
        if self.render_mode == "human":
            self.render()
        lookups.fill(*lookups.fill_arguments)
        info: dict[str, Any] = {}
        for name, column in lookups.info_columns:  # quicker than a comprehension
            info[name] = column.item(0)
        info["events"] = lookups.named_events[lookups.events.tobytes()].copy()
        return lookups.observation.copy(), info

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self.adapter.reset(self.adapter.batch.all_games, draw_seeds(self.np_random, 1), options)
        return self._observe()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        lookups = self._lookups
        batch = self.adapter.batch
        if not 0 <= action < lookups.outputs:
            raise ValueError(f"The action must be from 0 to {lookups.outputs - 1}, not {action!r}.")
        lookups.actions[0] = lookups.action_map[action]
        for act, view, seats in lookups.opponents:  # the rules ignore what the dead choose
            lookups.actions[seats] = act(view)
        batch.step(batch.all_games)
        if recorder := self.adapter.recorder:  # as `Adapter.step`, less its look-ups
            recorder.actions += lookups.actions.tobytes()
        observation, info = self._observe()
        ending = batch.endings.item(0)
        truncated = ending == lookups.truncation
        terminated = ending != PLAYING and not truncated
        return observation, float(batch.rewards.item(0)), terminated, truncated, info

    def action_masks(self) -> Array:
        """True for each action that the look-ahead does not show to be fatal or idle. sb3-contrib reads this."""
        return self.adapter.action_masks(self.adapter.agent_view())[0]

    def render(self) -> Any:
        return self.adapter.render()

    def close(self) -> None:
        self.adapter.close()
