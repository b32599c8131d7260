"""Many games as a Gymnasium vector environment, stepped in one call to the rules."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ai.envs.adapter import Adapter, Recordable, draw_seeds
from game.core.kernel import Array
from game.core.view import PLAYING
from game.options.fields import Option

NUM_ENVS = Option(1, "", 1, 65_536)
MAX_EPISODE_STEPS = Option(1, "", 1, 2**63 - 1)
NO_LIMIT = (None, -1)  # as `gymnasium.make` takes them


def _with_masks(columns: dict[str, Any], present: Array) -> dict[str, Any]:
    """In Gymnasium's form: `_name` says which games have `name`."""
    return columns | {f"_{name}": present.copy() for name in columns}


class BatchedEnv(Recordable, VectorEnv[Any, Any, Any]):
    """A game that ends shows its real last observation, and is reset by the next step."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 6, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        encoding: str = "paper",
        opponent: str | Sequence[str] = "scripted",
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **settings: Any,
    ) -> None:
        self.num_envs = NUM_ENVS.read("num_envs", num_envs)
        self.max_episode_steps: int | None = None
        if max_episode_steps not in NO_LIMIT:
            self.max_episode_steps = MAX_EPISODE_STEPS.read("max_episode_steps", max_episode_steps)
        self.adapter = Adapter(self.num_envs, encoding, opponent, render_mode, settings)
        self.render_mode = self.adapter.render_mode
        self.single_observation_space = self.adapter.observation_space
        self.single_action_space = self.adapter.action_space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._action_map = np.zeros((self.num_envs, self.adapter.encoding.outputs), np.int8)
        self._ended = np.zeros(self.num_envs, np.bool_)
        self._started = False
        self._own_rngs: dict[int, np.random.Generator] = {}  # of games seeded one by one; the rest share `np_random`

    def _observe(self) -> Array:
        encoding = self.adapter.encoding
        observation = encoding.observe(self.adapter.agent_view())
        self._action_map = observation.action_map
        return observation.inputs.reshape(self.num_envs, *encoding.shape)

    def _info(self, present: Array) -> dict[str, Any]:
        columns = {name: column.copy() for name, column in self.adapter.info_columns().items()}
        counts = self.adapter.batch.events[:, 0].T.astype(np.int64, order="C")
        events = dict(zip(self.adapter.settings.events, counts, strict=True))
        return _with_masks(columns | {"events": _with_masks(events, present)}, present)

    def _reset_games(self, games: Array, options: dict[str, Any] | None = None) -> None:
        seeds = draw_seeds(self.np_random, len(games))
        if self._own_rngs:
            for row, game in enumerate(games.tolist()):
                if game in self._own_rngs:
                    seeds[row] = draw_seeds(self._own_rngs[game], 1)[0]
        self.adapter.reset(games, seeds, options)
        self._ended[games] = False

    def _reset_mask(self, options: dict[str, Any]) -> Array:
        mask = np.asarray(options.get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if mask.shape != (self.num_envs,) or mask.dtype != np.bool_:
            raise ValueError(f"reset_mask must be {self.num_envs} booleans, one for each game.")
        if not self._started and not mask.all():
            raise ValueError("The first reset must be of every game, so it takes no reset_mask.")
        return mask

    def _seed(self, seed: int | Sequence[int | None], games: list[int]) -> None:
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            for game in games:
                self._own_rngs.pop(game, None)
            return
        if len(seed) != self.num_envs:
            raise ValueError(f"Expected one seed, or {self.num_envs} of them, not {len(seed)}.")
        for game in games:
            if (own_seed := seed[game]) is not None:
                self._own_rngs[game] = seeding.np_random(int(own_seed))[0]

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """With a list of seeds, each game plays as a single environment with its seed would."""
        mask = self._reset_mask(options or {})
        games = np.flatnonzero(mask)
        if seed is not None:
            self._seed(seed, games.tolist())
        self._reset_games(games, options)
        self._started = True
        return self._observe(), self._info(mask)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        batch = self.adapter.batch
        outputs = self.adapter.encoding.outputs
        actions = np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.min() < 0 or actions.max() >= outputs:
            raise ValueError(f"Expected {self.num_envs} actions, each from 0 to {outputs - 1}.")
        playing = ~self._ended
        batch.actions[:, 0] = self._action_map[batch.all_games, actions]
        for opponent in self.adapter.opponents:
            batch.ask(opponent.player, playing[:, None] & opponent.seats)
        self.adapter.step(np.flatnonzero(playing))
        self._reset_games(np.flatnonzero(self._ended))

        endings = batch.endings[:, 0]
        truncated = endings == (batch.engine.truncation or -1)
        terminated = (endings != PLAYING) & ~truncated
        if self.max_episode_steps:
            truncated |= batch.states["turn"] >= self.max_episode_steps
        self._ended = terminated | truncated
        rewards = batch.rewards[:, 0].astype(np.float64)
        return self._observe(), rewards, terminated, truncated, self._info(np.ones(self.num_envs, np.bool_))

    def action_masks(self) -> Array:
        return self.adapter.action_masks(self.adapter.agent_view())

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        return tuple(self.adapter.render(game) for game in range(self.num_envs))

    def close_extras(self, **kwargs: Any) -> None:
        self.adapter.close()
