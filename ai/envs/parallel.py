"""Bomberman as a PettingZoo parallel environment. Each agent sees the board as if it had started at the top left."""

import copy
from typing import Any

import numpy as np
from pettingzoo import ParallelEnv

from ai.envs.adapter import RENDER_MODES, Adapter
from game.core.kernel import Array
from game.core.view import PLAYING

Infos = dict[str, dict[str, Any]]


class BombermanParallelEnv(ParallelEnv):  # type: ignore[misc]
    metadata = {"name": "fusefang_bomberman_v0", "render_modes": RENDER_MODES, "render_fps": 6}  # noqa: RUF012

    def __init__(self, encoding: str, render_mode: str | None, settings: dict[str, Any]) -> None:
        self.adapter = adapter = Adapter(1, encoding, "wait", render_mode, settings | {"game": "bomberman"})
        self.render_mode = adapter.render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(adapter.batch.seats)]
        self.agents: list[str] = []
        self.observation_spaces = dict.fromkeys(self.possible_agents, adapter.observation_space)
        self.action_spaces = {agent: copy.deepcopy(adapter.action_space) for agent in self.possible_agents}
        self._view = adapter.batch.view(np.zeros(adapter.batch.seats, np.int64), np.arange(adapter.batch.seats))
        self._random = np.random.default_rng()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def _seats(self) -> dict[str, int]:
        return {agent: self.possible_agents.index(agent) for agent in self.agents}

    def _observe(self) -> tuple[dict[str, Array], Infos]:
        adapter, seats = self.adapter, self._seats()
        self._sight, masks = adapter.encoding.observe(self._view), adapter.masks(self._view).astype(np.int8)
        if self.render_mode == "human":
            self.render()
        return (
            {agent: self._sight.inputs[seat].reshape(adapter.encoding.shape) for agent, seat in seats.items()},
            {
                agent: {"action_mask": masks[seat], "score": int(adapter.batch.scores[0, seat])}
                for agent, seat in seats.items()
            },
        )

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[dict[str, Array], Infos]:
        self._random = self._random if seed is None else np.random.default_rng(seed)
        self.adapter.reset(self.adapter.batch.all_games, self._random)
        self.agents = list(self.possible_agents)
        return self._observe()

    def step(
        self, actions: dict[str, int]
    ) -> tuple[dict[str, Array], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        batch, seats = self.adapter.batch, self._seats()
        for agent, seat in seats.items():
            if not self.action_space(agent).contains(actions.get(agent)):
                raise ValueError(
                    f"{agent} needs an action below {self.adapter.encoding.outputs}, not {actions.get(agent)!r}."
                )
            batch.actions[0, seat] = self._sight.action_map[seat, actions[agent]]
        batch.step(batch.all_games)
        observations, infos = self._observe()
        endings = {agent: int(batch.endings[0, seat]) for agent, seat in seats.items()}
        truncated = {agent: ending == batch.engine.truncation for agent, ending in endings.items()}
        terminated = {agent: ending != PLAYING and not truncated[agent] for agent, ending in endings.items()}
        self.agents = [agent for agent, ending in endings.items() if ending == PLAYING]
        return (
            observations,
            {agent: float(batch.rewards[0, seat]) for agent, seat in seats.items()},
            terminated,
            truncated,
            infos,
        )

    def render(self) -> Any:
        return self.adapter.render()

    def close(self) -> None:
        self.adapter.close()


def bomberman_parallel_env(
    rules: str = "thesis", seats: int = 4, encoding: str = "paper", render_mode: str | None = None
) -> BombermanParallelEnv:
    return BombermanParallelEnv(encoding, render_mode, {"rules": rules, "seats": seats})
