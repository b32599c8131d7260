"""The Snake paper's learner: deep Q-learning from an experience memory, with no target network."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import torch

from ai.agents.bot import Bot
from ai.agents.convnet import ConvNet
from ai.agents.spec import Q_VALUES
from ai.agents.torch_weights import set_weights, weights_of
from ai.learners import curriculum
from ai.learners.dqn.config import DQN
from ai.learners.dqn.replay_buffer import ReplayBuffer, decode
from ai.learners.learner import PlayerLoader, Progress, next_test, prefixed, run_test, under
from ai.learners.optimisers import Adam, load_arrays, to_arrays
from ai.learners.torch_setup import choose_device, uses_bfloat16
from game.core.batch import GameBatch
from game.core.evaluation import Results
from game.core.kernel import Array
from game.core.rng import game_seeds
from game.core.view import PLAYING
from game.snake.settings import Snake
from game.snake.state import ACTIONS


@dataclass
class Counters:
    epsilon: float
    games: int = 0
    steps: int = 0
    batches: int = 0
    stage: int = 0  # of the curriculum
    loss: float = 0.0  # the mean in the last round


class Learner:
    def __init__(self, settings: Snake, config: DQN, seed: int, load_player: PlayerLoader | None = None) -> None:
        self.settings = settings
        self.config = config
        self.seed = seed
        boards = curriculum.boards(config.curriculum, settings)
        self.boards = [board for board in boards if board.size.holds(config.start_size)]
        self.encoding = settings.encoding(config.encoding, config.hide)
        self.memory = ReplayBuffer(self.encoding.size)
        self.count = Counters(config.epsilon)
        self.random = np.random.default_rng(seed)
        self.device = choose_device(config.device)
        self.bfloat16 = uses_bfloat16(self.device)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            sizes = (config.depth, config.second_depth, config.dense)
            self.network = ConvNet(self.encoding.channels[0].shape, *sizes, channels_last=self.device != "mps")
        self.network.to(self.device)
        self.optimiser = Adam(self.network.parameters(), eps=1e-7)

    def _tensor(self, array: Array) -> torch.Tensor:
        return torch.from_numpy(array).to(self.device)

    def learn_batch(self, transitions: Array) -> float:
        """One step on the squared difference between Q(s, a) and r + γ max Q(s′)."""
        config = self.config
        kept = self.random.random((len(transitions), self.network.dense.in_features), np.float32) >= config.dropout
        dropout = self._tensor(kept / np.float32(1 - config.dropout))
        with torch.autocast("cpu", enabled=self.bfloat16):
            with torch.no_grad():
                next_value = self.network(self._tensor(decode(transitions["next_state"]))).float().amax(1)
            q_values = self.network(self._tensor(decode(transitions["state"])), dropout).float()
        rewards = self._tensor(transitions["reward"].copy())
        targets = rewards + config.discount * next_value * self._tensor(~transitions["done"])
        actions = self._tensor(transitions["action"].astype(np.int64))
        loss = torch.nn.functional.mse_loss(q_values.gather(1, actions[:, None])[:, 0], targets)
        self.network.zero_grad()
        loss.backward()
        self.optimiser.step(config.learning_rate)
        return loss.item()

    def _epsilon_greedy(self, states: Array) -> Array:
        actions = self.random.integers(ACTIONS, size=len(states))
        greedy = self.random.random(len(states)) >= self.count.epsilon
        if greedy.any():
            with torch.inference_mode():
                actions[greedy] = self.network(self._tensor(states[greedy])).argmax(1).cpu().numpy()
        return actions

    def play(self, count: int) -> Array:
        """Plays games side by side into the memory. Returns each one's steps."""
        seeds = game_seeds("train", self.seed, count, self.count.games)
        batch = GameBatch.seeded(self.boards[self.count.stage], seeds)
        batch.set_reward(self.config.reward_weights(self.settings))
        games = batch.all_games
        states = self.encoding.observe(batch.view(games, 0)).inputs
        while len(games):
            actions = batch.actions[games, 0] = self._epsilon_greedy(states)
            batch.step(games)
            next_states = self.encoding.observe(batch.view(games, 0)).inputs
            done = batch.endings[games, 0] != PLAYING
            self.memory.add(states, actions, batch.rewards[games, 0], next_states, done)
            games = games[~done]
            states = next_states[~done]
        return batch.states["turn"]

    def learn(self, batches: int) -> None:
        config, count = self.config, self.count
        losses = []
        for _ in range(batches):
            losses.append(self.learn_batch(self.memory.sample(config.batch, self.random)))
            count.epsilon = max(config.min_epsilon, count.epsilon * config.epsilon_decay)
        count.batches += batches
        if losses:
            count.loss = float(np.mean(losses))

    def _test(self) -> Results:
        return run_test(self.bot(), self.seed, self.config.test_games, self.count.games * self.config.test_games)

    def _progress(self, test: Results | None) -> Progress:
        count = self.count
        metrics = {"epsilon": count.epsilon, "loss": count.loss if count.batches else math.nan}
        return Progress(count.games, count.games, count.steps, self.boards[count.stage], test, metrics)

    def train(self, budget: int) -> Iterator[Progress]:
        config, count = self.config, self.count
        if not count.games:
            yield self._progress(self._test())
        while count.games < budget:
            test_at = next_test(count.games, config.test_every)
            to_next = (period - count.games % period for period in (config.test_every, config.memory_games))
            steps = self.play(min(config.side_by_side, budget - count.games, *to_next))
            self.learn(int(np.sum(config.base_batches + steps // config.batch)))
            count.games += len(steps)
            count.steps += int(steps.sum())
            if count.games % config.memory_games == 0:
                self.memory.clear()
            test = None
            if count.games % config.test_every == 0 or count.games == budget:
                test = self._test()
                if count.stage + 1 < len(self.boards) and curriculum.mastered(test, config.expand_at):
                    count.stage += 1
                    count.epsilon = min(1.0, count.epsilon + config.epsilon_boost)
            elif count.games >= test_at:
                test = self._test()
            yield self._progress(test)

    def state(self) -> tuple[dict[str, Array], dict[str, Any]]:
        arrays = prefixed("network", weights_of(self.network)) | to_arrays(self.optimiser.tensors())
        arrays["memory/steps"] = self.memory.transitions[: len(self.memory)].view(np.uint8)
        counters = {"count": asdict(self.count), "random": self.random.bit_generator.state, "added": self.memory.added}
        return arrays, counters

    def restore(self, arrays: dict[str, Array], counters: dict[str, Any]) -> None:
        set_weights(self.network, under("network", arrays))
        load_arrays(self.optimiser.tensors(), arrays)
        self.count = Counters(**counters["count"])
        self.random.bit_generator.state = counters["random"]
        self.memory.added = counters["added"]
        self.memory.transitions[: len(self.memory)] = arrays["memory/steps"].view(self.memory.dtype)

    def bot(self) -> Bot:
        count = self.count
        spec = self.config.bot_spec(
            self.settings,
            "convnet",
            Q_VALUES,
            board=self.boards[count.stage],
            games=count.games,
            steps=count.steps,
            epsilon=count.epsilon,
        )
        return Bot(spec, weights_of(self.network))
