"""A trained network as a player, and the file that holds one."""

import dataclasses
import functools
import hashlib
import math
from pathlib import Path
from typing import Any

import numpy as np

from ai.agents.aids import aided_mask
from ai.agents.networks import NETWORKS, Network
from ai.agents.sampling import action_probabilities, masked_softmax, sample
from ai.agents.spec import BotSpec, describe_first_bots
from ai.agents.tensors import Weights, all_arrays, reading_tensors, save_tensors
from game.core.batch import GameBatch
from game.core.encoding import Observation
from game.core.kernel import Array
from game.core.players import PolicyOutput
from game.core.rng import draw
from game.core.view import View
from game.options.errors import UserError, pick
from game.storage.formats import Format

FORMAT = Format("bot", migrations=(describe_first_bots,))
FILE_LIMIT = 200_000_000


class Bot:
    def __init__(self, spec: BotSpec, weights: Weights) -> None:
        self.spec = spec
        self.weights = weights
        self.encoding = spec.encoding

    def __reduce__(self) -> tuple[Any, ...]:
        return Bot, (self.spec, self.weights)

    @functools.cached_property
    def network(self) -> Network:
        return NETWORKS[pick(self.spec.network, NETWORKS, "network")](self.weights, self.encoding)

    @property
    def aids(self) -> tuple[str, ...]:
        return self.spec.aids

    @functools.cached_property
    def edition(self) -> str:
        """Differs between bots that play differently, so that scores against one are not pooled with another's."""
        spec = self.spec
        digest = hashlib.sha256(
            repr((spec.aids, spec.stochastic, spec.late, spec.slow, spec.blind, spec.reaction, spec.wander)).encode()
        )
        if spec.search_until:
            digest.update(repr(spec.search_until).encode())
        if any(spec.habits):
            digest.update(repr(tuple(spec.habits)).encode())
        for name in sorted(self.weights):
            digest.update(self.weights[name].tobytes())
        return digest.hexdigest()

    def but(self, **changes: Any) -> "Bot":
        return Bot(dataclasses.replace(self.spec, **changes), self.weights)

    def untrained(self) -> "Bot":
        """A control: its aids, habits and handicaps, with a network that likes all actions alike."""
        blank = {name: np.zeros_like(weights) for name, weights in self.weights.items()}
        return Bot(dataclasses.replace(self.spec, stochastic=self.spec.is_policy), blank)

    def forward(self, inputs: Array) -> tuple[Array, Array]:
        """Each output's logit or Q value, and the return that it expects."""
        outputs = self.network(inputs)
        scores = outputs[:, : self.encoding.outputs]
        if self.spec.is_policy:
            return scores, outputs[:, -1] * self.spec.return_scale
        return scores, scores.max(axis=1)

    def _observe(self, view: View) -> Observation:
        """With the action mask that its aids give it."""
        spec = self.spec
        if spec.blind and (hide_threats := spec.settings.engine.hide_threats):
            view = hide_threats(view, spec.blind)
        if spec.reaction and (delay := spec.settings.engine.delay):
            view = delay(view, spec.reaction)
        observation = self.encoding.observe(view)
        return observation._replace(action_mask=self._action_mask(view, observation))

    def _action_mask(self, view: View, observation: Observation) -> Array:
        spec = self.spec
        if not (spec.mask or spec.search):
            return np.ones_like(observation.action_mask)
        action_mask = aided_mask(spec.settings, self.encoding, view, observation, spec.search)
        if not spec.search_until:
            return action_mask
        has_stopped = view.scores()[:, None] >= spec.search_until
        return np.where(has_stopped, aided_mask(spec.settings, self.encoding, view, observation), action_mask)

    def _preferences(self, view: View, observation: Observation) -> tuple[Array, Array]:
        """Each output's probability or Q value, and the return that it expects."""
        scores, value = self.forward(observation.inputs)
        if any(self.spec.habits) and (leanings := self.spec.settings.engine.leanings):
            scores = scores + leanings(view, observation, self.spec.habits).astype(scores.dtype)
        if self.spec.is_policy:
            return masked_softmax(scores, observation.action_mask), value
        return scores, value

    def _by_action(self, observation: Observation, by_output: Array, missing: float | bool) -> Array:
        by_action = np.full((len(by_output), len(self.spec.settings.actions)), missing)
        np.put_along_axis(by_action, observation.action_map, by_output, axis=1)
        return by_action

    def inspect(self, view: View) -> PolicyOutput:
        observation = self._observe(view)
        preferences, value = self._preferences(view, observation)
        return PolicyOutput(
            observation,
            self._by_action(observation, preferences, np.nan),
            self._by_action(observation, observation.action_mask, False),
            value,
            as_probabilities=self.spec.is_policy,
        )

    def act(self, view: View) -> Array:
        observation = self._observe(view)
        preferences, _ = self._preferences(view, observation)
        outputs = sample(preferences, _uniforms(view)) if self.spec.stochastic else preferences.argmax(axis=1)
        if self.spec.wander:
            any_allowed = sample(observation.action_mask, _uniforms(view))
            outputs = np.where(_uniforms(view) < self.spec.wander, any_allowed, outputs)
        actions = observation.action_map[np.arange(len(outputs)), outputs]
        if self.spec.late or self.spec.slow:
            return self._with_lapses(view, observation, actions)
        return actions

    def _with_lapses(self, view: View, observation: Observation, actions: Array) -> Array:
        idle = self.spec.settings.engine.default_action(view)
        looks_safe = np.any(observation.action_mask & (observation.action_map == idle[:, None]), axis=1)
        return np.where(_uniforms(view) < self.spec.late + self.spec.slow * looks_safe, idle, actions)

    def training_probabilities(self, view: View) -> Array:
        """How likely it was to take each of the game's actions here while it trained."""
        spec = self.spec
        if spec.epsilon is None:
            return np.nan_to_num(self.inspect(view).values)
        observation = self.encoding.observe(view)
        outputs = self.network(observation.inputs)
        by_output = action_probabilities(outputs, self.encoding.outputs, spec.epsilon, spec.temperature or math.inf)
        return self._by_action(observation, by_output, 0.0)

    def save(self, path: Path) -> None:
        save_tensors(path, FORMAT, self.weights, {"spec": self.spec.stored()})


def _uniforms(view: View) -> Array:
    return draw(view.player_rngs, view.games, view.seats)


def read_spec(path: Path) -> BotSpec:
    with reading_tensors(path, FORMAT, FILE_LIMIT) as (_, header):
        return BotSpec.from_stored(header["spec"])


def load_bot(path: Path) -> Bot:
    """Tries the bot on one position, so that a bad file is refused now and not in mid-game."""
    with reading_tensors(path, FORMAT, FILE_LIMIT) as (file, header):
        bot = Bot(BotSpec.from_stored(header["spec"]), all_arrays(file))
        if not all(np.isfinite(weights).all() for weights in bot.weights.values()):
            raise UserError("Its weights are not all finite numbers.")
        batch = GameBatch.seeded(bot.spec.board, [0])
        bot.inspect(batch.view(batch.all_games, 0))
        return bot
