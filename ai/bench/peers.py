"""Stable-Baselines3's and SBX's PPO on our batch of games, with our encoding and rewards."""

import importlib
import importlib.util
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnv

from ai.learners.ppo.config import PPO
from ai.learners.ppo.learner import FINAL_SHARE
from game.core.batch import GameBatch
from game.core.encoding import Encoding
from game.core.kernel import Array
from game.core.players import Player, Script
from game.core.rng import game_seeds
from game.core.settings import Settings
from game.core.view import PLAYING, View

LIBRARIES = {"Stable-Baselines3": "stable_baselines3", "SBX": "sbx"}
THEIR_USUAL_GAMES = 8  # at once, for their own settings, whose rollouts are 2,048 steps of each


def installed() -> list[str]:
    return [name for name, module in LIBRARIES.items() if importlib.util.find_spec(module)]


class BatchVecEnv(VecEnv):
    """Their vector interface straight over a batch, so that no loop in Python slows them."""

    def __init__(self, settings: Settings, config: PPO, games: int, seed: int) -> None:
        self.encoding = settings.encoding(config.encoding)
        self.batch = GameBatch(settings, games)
        self.batch.set_reward(config.reward_weights(settings))
        self.opponent = Script(settings, "scripted")
        self.run_seed = seed
        self.games_begun = 0
        self.render_mode = None
        super().__init__(games, spaces.Box(-1, 1, (self.encoding.size,)), spaces.Discrete(self.encoding.outputs))

    def _reset(self, games: Array) -> Array:
        self.batch.reset(games, game_seeds("train", self.run_seed, len(games), self.games_begun))
        self.games_begun += len(games)
        self.observation = self.encoding.observe(self.batch.view(self.batch.all_games, 0))
        return self.observation.inputs

    def reset(self) -> Array:
        return self._reset(self.batch.all_games)

    def step_async(self, actions: Array) -> None:
        self.batch.actions[:, 0] = self.observation.action_map[self.batch.all_games, actions]

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        batch = self.batch
        batch.ask(self.opponent, np.arange(batch.seats) > 0)
        batch.step(batch.all_games)
        rewards = batch.rewards[:, 0] / batch.engine.return_scale
        dones = batch.endings[:, 0] != PLAYING
        return self._reset(np.flatnonzero(dones)), rewards, dones, [{}] * self.num_envs

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name)] * self.num_envs

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False] * self.num_envs

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise NotImplementedError

    def env_method(self, method_name: str, *arguments: Any, indices: Any = None, **named: Any) -> list[Any]:
        raise NotImplementedError

    def close(self) -> None:
        pass


class TheirBot:
    def __init__(self, model: Any, encoding: Encoding) -> None:
        self.model = model
        self.encoding = encoding

    def act(self, view: View) -> Array:
        observation = self.encoding.observe(view)
        rows = len(view.games)
        padded = np.resize(observation.inputs, (1 << rows.bit_length(), self.encoding.size))  # few shapes to compile
        outputs, _ = self.model.predict(padded, deterministic=True)
        return observation.action_map[np.arange(rows), outputs[:rows]]


def _like_ours(library: str, config: PPO, steps_done: list[int]) -> dict[str, Any]:
    relu = importlib.import_module("flax.linen").relu if library == "SBX" else torch.nn.ReLU
    adams_rate = min(config.learning_rate, PPO.learning_rate)  # where ours is higher, that is for Muon
    return {
        "learning_rate": lambda _: adams_rate * max(FINAL_SHARE, 1 - steps_done[0] / config.steps),
        "n_steps": config.rollout,
        "batch_size": config.batch,
        "n_epochs": config.epochs,
        "gamma": config.discount,
        "gae_lambda": config.smoothing,
        "clip_range": config.clip,
        "ent_coef": config.entropy,
        "policy_kwargs": {"net_arch": config.hidden_sizes, "activation_fn": relu},
    }


def training(
    library: str, own_settings: bool, settings: Settings, config: PPO, seed: int, piece: int
) -> Iterator[tuple[int, Player]]:
    """Yields the steps so far and the player: after one rollout, in which SBX compiles, then every `piece` steps."""
    steps_done = [0]
    env = BatchVecEnv(settings, config, THEIR_USUAL_GAMES if own_settings else config.side_by_side, seed)
    hyperparameters = {} if own_settings else _like_ours(library, config, steps_done)
    model = importlib.import_module(LIBRARIES[library]).PPO(
        "MlpPolicy", env, seed=seed, device="cpu", **hyperparameters
    )
    model.learn(1)
    while True:
        steps_done[0] = model.num_timesteps
        yield model.num_timesteps, TheirBot(model, env.encoding)
        model.learn(piece, reset_num_timesteps=False)
