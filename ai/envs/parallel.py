"""A game with several seats as a PettingZoo parallel environment. Each agent sees the board from its own seat."""

import copy
from typing import Any

import numpy as np
from pettingzoo import ParallelEnv

from ai.envs.adapter import RENDER_MODES, V0_RULES, Adapter, draw_seeds
from game.core.kernel import Array
from game.core.view import PLAYING
from game.options.errors import UserError

Infos = dict[str, dict[str, Any]]


class ParallelGame(ParallelEnv):  # type: ignore[misc]
    metadata = {"render_modes": RENDER_MODES, "render_fps": 6}  # noqa: RUF012

    def __init__(self, encoding: str, render_mode: str | None, settings: dict[str, Any]) -> None:
        self.adapter = Adapter(1, encoding, "random", render_mode, settings)  # the opponent is never asked
        game = self.adapter.settings
        if not game.has_opponents:
            raise UserError(f"{game} has one seat. Use gymnasium.make for it.")
        self.metadata = self.metadata | {"name": f"fusefang_{game.game}_v{game.rules_version - 1}"}
        self.render_mode = self.adapter.render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(self.adapter.batch.seats)]
        self.agents: list[str] = []
        self.observation_spaces = dict.fromkeys(self.possible_agents, self.adapter.observation_space)
        self.action_spaces = {agent: copy.deepcopy(self.adapter.action_space) for agent in self.possible_agents}
        self._rng = np.random.default_rng()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def _seats(self) -> dict[str, int]:
        return {agent: self.possible_agents.index(agent) for agent in self.agents}

    def _observe(self) -> tuple[dict[str, Array], Infos]:
        batch = self.adapter.batch
        encoding = self.adapter.encoding
        view = batch.view(np.zeros(batch.seats, np.int64), np.arange(batch.seats))
        observation = encoding.observe(view)
        self._action_map = observation.action_map
        masks = self.adapter.action_masks(view).astype(np.int8)
        if self.render_mode == "human":
            self.render()
        observations = {}
        infos = {}
        for agent, seat in self._seats().items():
            observations[agent] = observation.inputs[seat].reshape(encoding.shape)
            events = dict(zip(batch.settings.events, batch.events[0, seat].tolist(), strict=True))
            facts = {name: column.item(0) for name, column in self.adapter.info_columns(seat).items()}
            infos[agent] = {"action_mask": masks[seat], **facts, "events": events}
        return observations, infos

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[dict[str, Array], Infos]:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self.adapter.reset(self.adapter.batch.all_games, draw_seeds(self._rng, 1), options)
        self.agents = list(self.possible_agents)
        return self._observe()

    def step(
        self, actions: dict[str, int]
    ) -> tuple[dict[str, Array], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        batch = self.adapter.batch
        seats = self._seats()
        for agent, seat in seats.items():
            action = actions.get(agent)
            if not self.action_space(agent).contains(action):
                raise ValueError(f"{agent} needs an action below {self.adapter.encoding.outputs}, not {action!r}.")
            batch.actions[0, seat] = self._action_map[seat, action]
        batch.step(batch.all_games)
        observations, infos = self._observe()
        rewards = {agent: float(batch.rewards[0, seat]) for agent, seat in seats.items()}
        endings = {agent: int(batch.endings[0, seat]) for agent, seat in seats.items()}
        truncated = {agent: ending == batch.engine.truncation for agent, ending in endings.items()}
        terminated = {agent: ending != PLAYING and not truncated[agent] for agent, ending in endings.items()}
        self.agents = [agent for agent, ending in endings.items() if ending == PLAYING]
        return observations, rewards, terminated, truncated, infos

    def render(self) -> Any:
        return self.adapter.render()

    def close(self) -> None:
        self.adapter.close()


def bomberman_parallel_env(
    rules: str = "thesis",
    seats: int = 4,
    encoding: str = "paper",
    render_mode: str | None = None,
    rules_version: int = V0_RULES,
    **more: Any,
) -> ParallelGame:
    """`more` may hold `map`, `reward` and `hide`."""
    settings = {"game": "bomberman", "rules": rules, "seats": seats, "rules_version": rules_version}
    return ParallelGame(encoding, render_mode, more | settings)


def snake_parallel_env(
    seats: int = 2, encoding: str = "paper", render_mode: str | None = None, rules_version: int = V0_RULES, **more: Any
) -> ParallelGame:
    """The duel. `more` may hold `size`, `maze`, `map`, `reward` and `hide`."""
    settings = {"game": "snake", "seats": seats, "rules_version": rules_version}
    return ParallelGame(encoding, render_mode, {"rules": "duel"} | more | settings)
