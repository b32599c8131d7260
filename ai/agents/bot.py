"""A trained network as a player, and the file that holds one."""

import dataclasses
import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ai.agents.networks import network_for
from ai.agents.sampling import sample, softmax
from ai.agents.spec import BotSpec
from ai.agents.tensors import all_arrays, reading_tensors, save_tensors
from ai.learners.qlearning.exploration import action_probabilities
from game.core.batch import GameBatch
from game.core.encoding import Observation
from game.core.kernel import Array
from game.core.players import PolicyOutput
from game.core.rng import draw
from game.core.view import View
from game.options.errors import UserError
from game.storage.formats import Format

FORMAT = Format("bot")
FILE_LIMIT = 200_000_000


class Bot:
    def __init__(self, spec: BotSpec, weights: dict[str, Array]) -> None:
        self.spec, self.weights = spec, weights
        self.encoding = spec.encoding
        self._engine = spec.settings.engine

    @functools.cached_property
    def network(self) -> Callable[[Array], Array]:
        return network_for(self.spec, self.weights)

    def but(self, **changes: Any) -> "Bot":
        return Bot(dataclasses.replace(self.spec, **changes), self.weights)

    def forward(self, observation: Array) -> tuple[Array, Array]:
        outputs = self.network(observation)
        scores = outputs[:, : self.encoding.outputs]
        return scores, outputs[:, -1] * self.spec.return_scale if self.spec.is_policy else scores.max(axis=1)

    def _by_action(self, observation: Observation, by_output: Array, missing: float | bool) -> Array:
        table = np.full((len(by_output), len(self.spec.settings.actions)), missing)
        table[np.arange(len(by_output))[:, None], observation.action_map] = by_output
        return table

    def _noticed(self, view: View) -> View:
        return self._engine.hide_threats(view, self.spec.blind) if self.spec.blind else view

    def _weigh(self, view: View) -> tuple[Observation, Array, Array, Array]:
        """What it sees, each output's value, the outputs that it may choose, and its worth."""
        view = self._noticed(view)
        observation = self.encoding.observe(view)
        scores, value = self.forward(observation.inputs)
        action_mask = observation.action_mask if self.spec.mask else np.ones_like(observation.action_mask)
        if self.spec.search:
            action_mask = self._engine.search(view, observation, action_mask)
        return observation, softmax(scores, action_mask) if self.spec.is_policy else scores, action_mask, value

    def inspect(self, view: View) -> PolicyOutput:
        observation, values, action_mask, value = self._weigh(view)
        return PolicyOutput(
            observation,
            self._by_action(observation, values, np.nan),
            self._by_action(observation, action_mask, False),
            value,
            as_probabilities=self.spec.is_policy,
        )

    def act(self, view: View) -> Array:
        spec, (observation, values, action_mask, _) = self.spec, self._weigh(view)
        chosen = sample(values, draw(*view[1:])) if spec.draws else values.argmax(axis=1)
        actions: Array = observation.action_map[np.arange(len(chosen)), chosen]
        if spec.late or spec.slow:
            idle = self._engine.default_action(view)
            looks_safe = (action_mask & (observation.action_map == idle[:, None])).any(axis=1)
            actions = np.where(draw(*view[1:]) < spec.late + spec.slow * looks_safe, idle, actions)
        return actions

    def training_probabilities(self, view: View) -> Array:
        """How likely it was to take each of the game's actions here while it trained."""
        if self.spec.epsilon is None:
            return np.nan_to_num(self.inspect(view).values)
        observation = self.encoding.observe(view)
        outputs, temperature = self.network(observation.inputs), self.spec.temperature or math.inf
        return self._by_action(
            observation, action_probabilities(outputs, self.encoding.outputs, self.spec.epsilon, temperature), 0.0
        )

    def save(self, path: Path) -> None:
        save_tensors(path, FORMAT, self.weights, {"card": self.spec.stored()})


def read_spec(path: Path) -> BotSpec:
    with reading_tensors(path, FORMAT, FILE_LIMIT) as (_, header):
        return BotSpec.of(header)


def load_bot(path: Path) -> Bot:
    """Tries the bot on one position, so that a bad file is refused now and not in mid-game."""
    with reading_tensors(path, FORMAT, FILE_LIMIT) as (file, header):
        bot = Bot(BotSpec.of(header), all_arrays(file))
        if not all(np.isfinite(weights).all() for weights in bot.weights.values()):
            raise UserError("Its weights are not all finite numbers.")
        table = GameBatch.seeded(bot.spec.board, [0])
        bot.inspect(table.view(table.all_games, 0))
        return bot
