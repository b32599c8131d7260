"""Behaviour cloning: minimise the cross-entropy between the policy and the recorded moves."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn import functional

from ai.agents.bot import Bot
from ai.agents.spec import POLICY
from ai.agents.torch_weights import set_weights, weights_of
from ai.learners.imitation.config import Imitation
from ai.learners.imitation.demonstrations import Demonstration, enough_demonstrations
from ai.learners.imitation.mirrors import identity, mirrors
from ai.learners.learner import PlayerLoader, Progress, next_test, prefixed, run_test, under
from ai.learners.optimisers import Adam, Muon, load_arrays, to_arrays
from ai.learners.ppo.config import NETWORK
from ai.learners.ppo.network import ActorCritic
from game.core.encoding import Encoding
from game.core.kernel import Array
from game.core.settings import Settings
from game.scores.trajectories import NO_OUTPUT, trajectory
from game.session.replay import unpack
from game.storage.formats import Format

CHECKPOINT = Format("imitation checkpoint")
ADAM_EPS = 1e-8
FINAL_SHARE = 0.05  # of the learning rate, at the end of the budget
FIRST_LAYER_SCALE = 0.1  # of PPO's starting weights: with so few moves, noise on unused inputs is never trained away
VALUE_WEIGHT = 0.01  # small, so that fitting a few games' returns does not bend the policy
PENALTY_PER_TILE = 1.0  # how much faster an input's weights shrink for each tile that it lies beyond a neighbour
UPDATES_BETWEEN_YIELDS = 20


class Moves(NamedTuple):
    inputs: Array
    actions: Array
    returns: Array


def discounted_returns(rewards: Array, discount: float) -> Array:
    returns = np.zeros(len(rewards) + 1, np.float32)
    for turn in reversed(range(len(rewards))):
        returns[turn] = rewards[turn] + discount * returns[turn + 1]
    return returns[:-1]


def input_penalties(encoding: Encoding) -> Array:
    """1 for the tables and for the tiles next to the player, who is in the middle of each map."""
    penalties = np.ones(encoding.size, np.float32)
    for channel, part in zip(encoding.channels, encoding.split(penalties), strict=True):
        if not channel.columns:
            distance = np.abs(np.indices(channel.shape) - channel.shape[0] // 2).sum(axis=0)
            part += PENALTY_PER_TILE * np.maximum(distance - 1, 0)
    return penalties


def visible_inputs(encoding: Encoding) -> Array:
    """0 for those of the hidden channels, and otherwise 1."""
    visible = np.ones(encoding.size, np.float32)
    for channel, part in zip(encoding.channels, encoding.split(visible), strict=True):
        if channel.name in encoding.hidden:
            part.fill(0)
    return visible


class Learner:
    """It reads the saved games once, as it first trains. From then on it has them from its own checkpoint."""

    def __init__(self, settings: Settings, config: Imitation, seed: int, load_player: PlayerLoader) -> None:
        self.settings = settings
        self.config = config
        self.seed = seed
        self.encoding = settings.encoding(config.encoding, config.hide)
        self.mirrors = mirrors(settings, self.encoding) if config.mirror else [identity(self.encoding)]
        self.visible = visible_inputs(self.encoding)  # applied last: a hidden channel's image may be another channel
        self.penalties = torch.from_numpy(input_penalties(self.encoding))
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            self.network = ActorCritic([self.encoding.size, *config.hidden_sizes, self.encoding.outputs + 1], False)
        self.network.layers[0].weight.data *= FIRST_LAYER_SCALE
        *hidden_layers, last_layer = self.network.layers
        self.muon = Muon(layer.weight for layer in hidden_layers)  # with Adam in its place, bots score a quarter less
        self.adam = Adam([*(layer.bias for layer in self.network.layers), last_layer.weight], ADAM_EPS)
        self.mean_inputs = np.zeros(self.encoding.size, np.float32)  # the network is fed the difference from these
        self.demonstrations: list[Demonstration] = []
        self.steps = 0
        self.games = 0  # how many games' worth of moves it has studied

    def _moves(self, games: Sequence[Demonstration]) -> Moves:
        config = self.config
        reward = config.reward_weights(self.settings)
        parts = []
        for game in games:
            encoding = game.replay.setup.settings.encoding(config.encoding)
            played = trajectory(game.replay, game.player, encoding, reward)
            returns = discounted_returns(played.rewards, config.discount) / self.settings.engine.return_scale
            usable = played.actions != NO_OUTPUT
            parts.append(Moves(played.observations[:-1][usable], played.actions[usable], returns[usable]))
        return Moves(*map(np.concatenate, zip(*parts, strict=True)))

    def _split_games(self) -> tuple[list[Demonstration], list[Demonstration]]:
        """Those to learn from, and those held out. Moves within one game are too alike to test each other."""
        order = np.random.default_rng(self.seed).permutation(len(self.demonstrations))
        held_out = max(round(self.config.held_out * len(order)), 1)
        games = [self.demonstrations[place] for place in order]
        return games[held_out:], games[:held_out]

    def _minibatch(self, moves: Moves) -> Moves:
        """Each move comes in one of its mirror images."""
        rows = np.random.default_rng([self.seed, self.steps]).integers(len(moves.actions), size=self.config.batch)
        shares = list(zip(self.mirrors, np.array_split(rows, len(self.mirrors)), strict=True))
        inputs = np.concatenate([mirror.image(moves.inputs[share]) for mirror, share in shares])
        actions = np.concatenate([mirror.outputs[moves.actions[share]] for mirror, share in shares])
        return Moves(inputs * self.visible - self.mean_inputs, actions, moves.returns[rows])

    @torch.no_grad()
    def _shrink_inputs(self, learning_rate: float) -> None:
        """The group lasso's proximal step: each input's weights lose a fixed length, and stop at 0."""
        weight = self.network.layers[0].weight
        shrinkage = learning_rate * self.config.sparsity * self.penalties
        lengths = weight.square().sum(dim=0).sqrt()
        weight *= (1 - shrinkage / (lengths + 1e-9)).clamp(min=0)

    def update(self, moves: Moves) -> None:
        config = self.config
        inputs, actions, returns = map(torch.from_numpy, self._minibatch(moves))
        logits, values = self.network(inputs)
        policy_loss = functional.cross_entropy(logits, actions)
        value_loss = functional.mse_loss(values, returns)
        loss = policy_loss + VALUE_WEIGHT * value_loss
        self.network.zero_grad()
        torch.autograd.backward(loss)
        learning_rate = config.learning_rate * max(FINAL_SHARE, 1 - self.steps / config.steps)
        self.muon.step(learning_rate)
        self.adam.step(learning_rate)
        self._shrink_inputs(learning_rate)
        self.steps += config.batch

    def _test(self, studied: Moves, unseen: Moves) -> Progress:
        bot = self.bot()
        logits, _ = bot.forward(unseen.inputs * self.visible)
        metrics = {
            "agreement": float(np.mean(logits.argmax(axis=1) == unseen.actions)),
            "commonest_move": float(np.mean(np.bincount(studied.actions).argmax() == unseen.actions)),
            "moves_studied": len(studied.actions),
            "moves_held_out": len(unseen.actions),
        }
        test = run_test(bot, self.seed, self.config.test_games, self.steps)
        return Progress(self.steps, self.games, self.steps, self.settings, test, metrics)

    def train(self, budget: int) -> Iterator[Progress]:
        config = self.config
        self.demonstrations = self.demonstrations or enough_demonstrations(self.settings, config.people)
        studied_games, unseen_games = self._split_games()
        studied = self._moves(studied_games)
        unseen = self._moves(unseen_games)
        period = math.ceil(config.steps / config.tests)
        if not self.steps:
            mean = studied.inputs.mean(axis=0, keepdims=True)
            self.mean_inputs = np.mean([mirror.image(mean)[0] for mirror in self.mirrors], axis=0) * self.visible
            yield self._test(studied, unseen)
        while self.steps < budget:
            due = min(next_test(self.steps, period), budget)
            self.update(studied)
            self.games = self.steps * len(studied_games) // len(studied.actions)
            if self.steps >= due:
                yield self._test(studied, unseen)
            elif self.steps // config.batch % UPDATES_BETWEEN_YIELDS == 0:
                yield Progress(self.steps, self.games, self.steps, self.settings)

    def state(self) -> tuple[dict[str, Array], dict[str, Any]]:
        arrays = prefixed("network", weights_of(self.network)) | to_arrays(self.muon.tensors() | self.adam.tensors())
        arrays["mean_inputs"] = self.mean_inputs
        for number, game in enumerate(self.demonstrations):
            arrays[f"replay/{number}"] = np.frombuffer(game.replay.pack(), np.uint8)
        played = [[game.player, game.moves] for game in self.demonstrations]
        return arrays, CHECKPOINT.stamp() | {"steps": self.steps, "games": self.games, "played": played}

    def restore(self, arrays: dict[str, Array], counters: dict[str, Any]) -> None:
        counters = CHECKPOINT.read(counters)
        set_weights(self.network, under("network", arrays))
        load_arrays(self.muon.tensors() | self.adam.tensors(), arrays)
        self.mean_inputs = arrays["mean_inputs"]
        self.demonstrations = [
            Demonstration(unpack(arrays[f"replay/{number}"].tobytes()), player, moves)
            for number, (player, moves) in enumerate(counters["played"])
        ]
        self.steps = counters["steps"]
        self.games = counters["games"]

    def bot(self) -> Bot:
        spec = self.config.bot_spec(
            self.settings,
            NETWORK,
            POLICY,
            games=self.games,
            steps=self.steps,
            return_scale=self.settings.engine.return_scale,
            stochastic=self.settings.needs_chance,
        )
        weights = weights_of(self.network)
        weights["0.bias"] -= weights["0.weight"] @ self.mean_inputs  # so that it takes the inputs as they are
        return Bot(spec, weights)
