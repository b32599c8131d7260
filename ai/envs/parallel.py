"""Bomberman as a PettingZoo parallel environment. Each agent sees the board as if it had started at the top left."""

import copy
from typing import Any

import numpy as np
from pettingzoo import ParallelEnv

from ai.envs.arena import RENDER_MODES, Arena
from game.engine import PLAYING
from game.kernel import Array

Infos = dict[str, dict[str, Any]]


class BombermanParallelEnv(ParallelEnv):  # type: ignore[misc]
    metadata = {"name": "fusefang_bomberman_v0", "render_modes": RENDER_MODES, "render_fps": 6}  # noqa: RUF012

    def __init__(self, encoding: str, render_mode: str | None, settings: dict[str, Any]) -> None:
        self.arena = arena = Arena(1, encoding, "wait", render_mode, settings | {"game": "bomberman"})
        self.render_mode = arena.render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(arena.table.seats)]
        self.agents: list[str] = []
        self.observation_spaces = dict.fromkeys(self.possible_agents, arena.observation_space)
        self.action_spaces = {agent: copy.deepcopy(arena.action_space) for agent in self.possible_agents}
        self._view = arena.table.view(np.zeros(arena.table.seats, np.int64), np.arange(arena.table.seats))
        self._random = np.random.default_rng()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def _seats(self) -> dict[str, int]:
        return {agent: self.possible_agents.index(agent) for agent in self.agents}

    def _observe(self) -> tuple[dict[str, Array], Infos]:
        arena, seats = self.arena, self._seats()
        self._sight, masks = arena.encoding.see(self._view), arena.masks(self._view).astype(np.int8)
        if self.render_mode == "human":
            self.render()
        return (
            {agent: self._sight.observation[seat].reshape(arena.encoding.shape) for agent, seat in seats.items()},
            {
                agent: {"action_mask": masks[seat], "score": int(arena.table.scores[0, seat])}
                for agent, seat in seats.items()
            },
        )

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[dict[str, Array], Infos]:
        self._random = self._random if seed is None else np.random.default_rng(seed)
        self.arena.deal(self.arena.table.everyone, self._random)
        self.agents = list(self.possible_agents)
        return self._observe()

    def step(
        self, actions: dict[str, int]
    ) -> tuple[dict[str, Array], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        table, seats = self.arena.table, self._seats()
        for agent, seat in seats.items():
            if not self.action_space(agent).contains(actions.get(agent)):
                raise ValueError(
                    f"{agent} needs an action from 0 to {self.arena.encoding.outputs - 1}, not {actions.get(agent)!r}."
                )
            table.actions[0, seat] = self._sight.meaning[seat, actions[agent]]
        table.step(table.everyone)
        observations, infos = self._observe()
        endings = {agent: int(table.endings[0, seat]) for agent, seat in seats.items()}
        truncated = {agent: ending == table.engine.truncation for agent, ending in endings.items()}
        terminated = {agent: ending != PLAYING and not truncated[agent] for agent, ending in endings.items()}
        self.agents = [agent for agent, ending in endings.items() if ending == PLAYING]
        return (
            observations,
            {agent: float(table.rewards[0, seat]) for agent, seat in seats.items()},
            terminated,
            truncated,
            infos,
        )

    def render(self) -> Any:
        return self.arena.render()

    def close(self) -> None:
        self.arena.close()


def bomberman_parallel_env(
    rules: str = "thesis", seats: int = 4, encoding: str = "paper", render_mode: str | None = None
) -> BombermanParallelEnv:
    return BombermanParallelEnv(encoding, render_mode, {"rules": rules, "seats": seats})
