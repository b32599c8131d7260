"""Proximal policy optimisation (Schulman and others, 2017) with an action mask, for every game."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import torch
from torch import nn

from ai.agents.bot import Bot
from ai.agents.registry import load_player
from ai.agents.sampling import sample, softmax
from ai.agents.spec import BotSpec, encoding_of
from ai.learners import curriculum
from ai.learners.learner import PlayerLoader, Progress
from ai.learners.ppo.config import PPO
from ai.learners.ppo.opponents import Opponents
from ai.learners.torch_setup import Optimised, choose_device, half_precision, prefixed, set_weights, under, weights_of
from game.core.batch import GameBatch
from game.core.encoding import Observation
from game.core.evaluation import Results, evaluate
from game.core.kernel import Array
from game.core.players import Script
from game.core.rng import game_seeds
from game.core.settings import Settings
from game.core.view import PLAYING
from game.options.errors import UserError

VALUE_WEIGHT = 0.5
MAX_GRAD_NORM = 0.5
LAST_SHARE = 0.05  # of the learning rate and the entropy reward, at the end of the budget
UPDATES_BETWEEN_SELVES = 20


class Network(nn.ModuleList):
    """A score for each action, then the state's value."""

    def __init__(self, sizes: list[int]) -> None:
        super().__init__(nn.Linear(inputs, outputs) for inputs, outputs in itertools.pairwise(sizes))
        for layer in self:
            assert isinstance(layer, nn.Linear)
            nn.init.orthogonal_(layer.weight, 0.01 if layer is self[-1] else math.sqrt(2))
            nn.init.zeros_(layer.bias)

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        *hidden, last = self
        for layer in hidden:
            values = layer(values).relu_()
        with torch.autocast("cpu", enabled=False):  # bfloat16 is too coarse for the value
            outputs: torch.Tensor = last(values.float())
        return outputs


def advantages(reward: Array, value: Array, ended: Array, discount: float, smoothing: float) -> Array:
    """Generalised advantage estimation, by step and game. `value` has one more row, for the states after the last."""
    advantage, carried = np.empty_like(reward), np.float32(0)
    for step in reversed(range(len(reward))):
        goes_on = discount * ~ended[step]
        td_error = reward[step] + goes_on * value[step + 1] - value[step]
        advantage[step] = carried = td_error + goes_on * smoothing * carried
    return advantage


def inherited_weights(settings: Settings, config: PPO, load_player: PlayerLoader) -> dict[str, Array]:
    """Those of the bot that a run is to start from."""
    bot = load_player(config.start_from, settings)
    if not isinstance(bot, Bot) or not bot.spec.is_policy:
        raise UserError(f"start-from needs a ppo bot or run, and '{config.start_from}' is not one.")
    hidden, layers = len(bot.weights["0.bias"]), len(bot.weights) // 2 - 1
    if (hidden, layers) != (config.hidden, config.layers):
        raise UserError(f"To start from '{config.start_from}', set --hidden {hidden} --layers {layers} to match it.")
    return bot.weights


@dataclass
class Counters:
    games: int = 0
    seeded: int = 0
    steps: int = 0
    updates: int = 0
    stage: int = 0
    entropy: float = 0.0


class Learner:
    def __init__(self, settings: Settings, config: PPO, seed: int, load_player: PlayerLoader = load_player) -> None:
        self.settings, self.config, self.seed = settings, config, seed
        self.boards = curriculum.boards(config.curriculum, settings)
        self.encoding = encoding_of(config.learner, settings)
        self.count = Counters()
        self.random = np.random.default_rng(seed)
        self.batch = GameBatch(settings, config.side_by_side)
        self.seats = np.zeros(config.side_by_side, np.int64)
        self._set_up(choose_device(config.device, self._rehearsal))
        if config.start_from:
            set_weights(self.network, inherited_weights(settings, config, load_player))
        self.rivals = Opponents(settings, config, self.batch, self.bot().but(draws=True), load_player)
        self._start_stage()

    def _set_up(self, device: str) -> None:
        config, encoding = self.config, self.encoding
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(self.seed)
            self.network = Network([encoding.size, *[config.hidden] * config.layers, encoding.outputs + 1])
        self.device = device
        self.model = Optimised(self.network.to(device), config.learning_rate, eps=1e-5)
        with half_precision(device):
            precision = (torch.ones(1, 1) @ torch.ones(1, 1)).dtype
        self.seen = torch.zeros(config.rollout + 1, config.side_by_side, encoding.size, dtype=precision, device=device)

    def _rehearsal(self, device: str) -> Callable[[], object]:
        self._set_up(device)
        observation = Observation(*map(np.ones_like, self.encoding.blank(self.config.side_by_side)))
        blank = np.zeros((self.config.rollout, self.config.side_by_side), np.float32)
        action_mask = np.ones((*blank.shape, self.encoding.outputs), np.bool_)

        def work() -> None:
            with half_precision(device):
                for step in range(self.config.rollout):
                    self._judge(observation, step)
            self.update(action_mask, blank.astype(np.int64), blank, blank, blank, np.random.default_rng(0))

        return work

    def _start_stage(self) -> None:
        boards = self.config.boards(self.boards[self.count.stage])
        for index, board in enumerate(boards):
            self.batch.configure(board, self.batch.all_games[index :: len(boards)])
        self.batch.reward_steps(self.config.step_reward)
        self._reset(self.batch.all_games)

    def _reset(self, games: Array) -> None:
        self.batch.reset(games, game_seeds("train", self.seed, len(games), self.count.seeded))
        self.seats[games] = self.rivals.seat(games, self.random)
        self.count.seeded += len(games)

    @torch.no_grad()
    def _judge(self, observation: Observation, step: int) -> Array:
        seen = self.seen[step, : len(observation.inputs)].copy_(torch.from_numpy(observation.inputs))
        outputs: Array = self.network(seen).cpu().numpy()
        return outputs

    def roll_out(self) -> tuple[Array, ...]:
        """Plays every game for `rollout` steps. Returns the arguments of `update`, each by step and game."""
        config, batch, games = self.config, self.batch, self.batch.all_games
        shape = (config.rollout, len(games))
        action_mask, ended = np.ones((*shape, self.encoding.outputs), np.bool_), np.empty(shape, np.bool_)
        action, chance, reward = np.empty(shape, np.int64), np.empty(shape, np.float32), np.empty(shape, np.float32)
        value, observation = np.empty((config.rollout + 1, len(games)), np.float32), self.encoding.blank(len(games))
        for step in range(config.rollout):
            outputs = self._judge(self.encoding.observe(batch.view(games, self.seats), observation), step)
            if config.mask:
                action_mask[step] = observation.action_mask
            chances = softmax(outputs[:, :-1], action_mask[step])
            action[step] = sample(chances, self.random.random(len(games)))
            chance[step], value[step] = chances[games, action[step]], outputs[:, -1]
            batch.actions[games, self.seats] = observation.action_map[games, action[step]]
            self.rivals.act()
            batch.step(games)
            reward[step] = batch.rewards[games, self.seats] / batch.engine.return_scale
            endings = batch.endings[games, self.seats]
            ended[step] = endings != PLAYING
            if len(cut := np.flatnonzero(endings == batch.engine.truncation)):
                last_sight = self.encoding.observe(batch.view(cut, self.seats[cut]))
                reward[step, cut] += config.discount * self._judge(last_sight, -1)[:, -1]
            if len(finished := np.flatnonzero(endings)):
                self.count.games += len(finished)
                self._reset(finished)
        value[-1] = self._judge(self.encoding.observe(batch.view(games, self.seats), observation), -1)[:, -1]
        advantage = advantages(reward, value, ended, config.discount, config.smoothing)
        return action_mask, action, chance, advantage, advantage + value[:-1]

    def update(
        self,
        action_mask: Array,
        action: Array,
        chance: Array,
        advantage: Array,
        target: Array,
        random: np.random.Generator,
    ) -> float:
        """Returns the policy's entropy."""
        config = self.config
        share = max(LAST_SHARE, 1 - self.count.steps / config.steps)
        self.model.learning_rate = config.learning_rate * share
        advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
        barred = np.where(action_mask, np.float32(0), np.float32(-1e9))
        columns = [self.seen[:-1].flatten(0, 1)] + [
            torch.from_numpy(column).flatten(0, 1).to(self.device)
            for column in (barred, action, chance, advantage, target)
        ]
        for _ in range(config.epochs):
            for rows in torch.from_numpy(random.permutation(action.size)).to(self.device).split(config.batch):
                seen, bar, taken, old_chance, gain, wanted = (column.index_select(0, rows) for column in columns)
                with half_precision(self.device):
                    outputs = self.network(seen)
                log_chances = (outputs[:, :-1] + bar).T.log_softmax(0)  # along the long axis, which vectorises
                chances = log_chances.exp()
                ratio = chances.gather(0, taken[None])[0] / old_chance
                clipped = torch.min(ratio * gain, ratio.clamp(1 - config.clip, 1 + config.clip) * gain).mean()
                entropy = -(chances * log_chances).sum() / len(rows)
                value_error = nn.functional.mse_loss(outputs[:, -1], wanted)
                self.model.descend(
                    VALUE_WEIGHT * value_error - clipped - config.entropy * share * entropy, MAX_GRAD_NORM
                )
        return entropy.item()

    def test(self) -> Results:
        config, board = self.config, self.boards[self.count.stage]
        seeds = game_seeds("test", self.seed, config.test_games, self.count.updates * config.test_games)
        return evaluate(board, self.bot(), [Script(board, "scripted")], seeds)

    def train(self, budget: int) -> Iterator[Progress]:
        config, count = self.config, self.count
        between_tests = math.ceil(config.steps / config.tests)
        while count.steps < budget:
            with half_precision(self.device):
                action_mask, action, chance, advantage, target = self.roll_out()
            count.entropy = self.update(action_mask, action, chance, advantage, target, self.random)
            tests_before, count.steps = count.steps // between_tests, count.steps + action.size
            count.updates += 1
            if self.rivals.selves and count.updates % UPDATES_BETWEEN_SELVES == 0:
                self.rivals.remember(self.bot().but(draws=True), count.updates // UPDATES_BETWEEN_SELVES)
            test = None
            if count.updates == 1 or count.steps // between_tests > tests_before or count.steps >= budget:
                test = self.test()
                if count.stage + 1 < len(self.boards) and curriculum.mastered(test, config.expand_at):
                    count.stage += 1
                    self._start_stage()
            yield Progress(
                count.steps, count.games, count.steps, self.boards[count.stage], test, {"entropy": count.entropy}
            )

    def _live_arrays(self) -> dict[str, Array]:
        return self.batch.arrays() | {"seats": self.seats, "seating": self.rivals.seating}

    def state(self) -> tuple[dict[str, Array], dict[str, Any]]:
        arrays = self.model.arrays() | prefixed("table", self._live_arrays())
        for place, bot in enumerate(self.rivals.selves):
            arrays |= prefixed(f"self{place}", bot.weights)
        return arrays, {"count": asdict(self.count), "random": self.random.bit_generator.state}

    def restore(self, arrays: dict[str, Array], counters: dict[str, Any]) -> None:
        self.model.restore(arrays)
        for name, live in self._live_arrays().items():
            live[...] = arrays[f"table/{name}"]
        self.rivals.selves = [
            Bot(bot.spec, under(f"self{place}", arrays)) for place, bot in enumerate(self.rivals.selves)
        ]
        self.count = Counters(**counters["count"])
        self.random.bit_generator.state = counters["random"]

    def bot(self) -> Bot:
        config, count, settings = self.config, self.count, self.settings
        spec = BotSpec(
            "ppo",
            settings,
            self.boards[count.stage],
            count.games,
            count.steps,
            config.discount,
            step_reward=config.step_reward if settings.rewards_steps else None,
            return_scale=settings.engine.return_scale,
            mask=config.mask,
            draws=settings.needs_chance,
        )
        return Bot(spec, weights_of(self.network))
