"""The Snake paper's learner: deep Q-learning from an experience memory, with no target network."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import torch

from ai.agents.bot import Bot
from ai.agents.convnet import ConvNet
from ai.agents.spec import BotSpec
from ai.learners import curriculum
from ai.learners.dqn.config import DQN
from ai.learners.learner import Progress
from ai.learners.torch_setup import Optimised, choose_device, half_precision, prefixed, under, weights_of
from game.core.batch import GameBatch
from game.core.evaluation import evaluate
from game.core.kernel import Array
from game.core.rng import game_seeds
from game.core.view import PLAYING
from game.snake.encodings.paper import TOP_TILE, paper_encoding
from game.snake.settings import Snake
from game.snake.state import ACTIONS

MEMORY_BYTES = 48_000_000  # a quarter of a million steps at 12×8; past it the oldest go first


class Memory:
    """Steps as (state, action, reward, next state, over), with each tile of a state in one byte."""

    def __init__(self, tiles: int) -> None:
        self.kind = np.dtype(
            [
                ("state", np.uint8, tiles),
                ("next", np.uint8, tiles),
                ("action", np.int8),
                ("over", np.bool_),
                ("reward", np.float32),
            ]
        )
        self.steps = np.zeros(MEMORY_BYTES // self.kind.itemsize, self.kind)
        self.added = 0

    def __len__(self) -> int:
        return min(self.added, len(self.steps))

    def add(self, state: Array, action: Array, reward: Array, next_state: Array, over: Array) -> None:
        new = np.empty(len(action), self.kind)
        new["state"], new["next"] = np.rint(state * TOP_TILE), np.rint(next_state * TOP_TILE)
        new["action"], new["reward"], new["over"] = action, reward, over
        self.steps[(self.added + np.arange(len(new))) % len(self.steps)] = new
        self.added += len(new)


@dataclass
class Counters:
    epsilon: float
    games: int = 0
    steps: int = 0
    batches: int = 0
    stage: int = 0
    loss: float = 0.0  # the mean in the last round


class Learner:
    def __init__(self, settings: Snake, config: DQN, seed: int) -> None:
        self.settings, self.config, self.seed = settings, config, seed
        boards = curriculum.boards(config.curriculum, settings)
        self.boards = [board for board in boards if isinstance(board, Snake) and board.size.holds(config.start_size)]
        self.encoding = paper_encoding(settings)
        self.memory = Memory(self.encoding.size)
        self.count = Counters(config.epsilon)
        self._set_up(choose_device(config.device, self._rehearsal))

    def _set_up(self, device: str) -> None:
        config = self.config
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(self.seed)
            self.network = ConvNet(self.encoding.channels[0].shape, config.depth, config.second_depth, config.dense)
        self.device, self.random = device, np.random.default_rng(self.seed)
        self.model = Optimised(self.network.to(device), config.learning_rate, eps=1e-7)

    def _rehearsal(self, device: str) -> Callable[[], object]:
        self._set_up(device)
        return lambda: [self.learn_batch(self.memory.steps[: self.config.batch]) for _ in range(20)]

    def _tensor(self, array: Array) -> torch.Tensor:
        return torch.from_numpy(array).to(self.device)

    def learn_batch(self, batch: Array) -> float:
        """One step on the squared difference between Q(s, a) and r + γ max Q(s′)."""
        config = self.config
        state, next_state = (self._tensor(batch[name] / np.float32(TOP_TILE)) for name in ("state", "next"))
        kept = self.random.random((len(batch), self.network.dense.in_features), np.float32) >= config.dropout
        with half_precision(self.device):
            with torch.no_grad():
                best_next = self.network(next_state).float().amax(1)
            values = self.network(state, self._tensor(kept / np.float32(1 - config.dropout))).float()
        target = self._tensor(batch["reward"].copy()) + config.discount * best_next * self._tensor(~batch["over"])
        taken = values.gather(1, self._tensor(batch["action"].astype(np.int64))[:, None])[:, 0]
        loss = torch.nn.functional.mse_loss(taken, target)
        self.model.descend(loss)
        return loss.item()

    def play(self, count: int) -> Array:
        """Plays games side by side, ε-greedily, into the memory. Returns each one's steps."""
        batch = GameBatch.seeded(self.boards[self.count.stage], game_seeds("train", self.seed, count, self.count.games))
        batch.reward_steps(self.config.step_reward)
        games = batch.all_games
        state = self.encoding.observe(batch.view(games, 0)).inputs
        while len(games):
            action = self.random.integers(ACTIONS, size=len(games))
            greedy = self.random.random(len(games)) >= self.count.epsilon
            if greedy.any():
                with torch.inference_mode():
                    action[greedy] = self.network(self._tensor(state[greedy])).argmax(1).cpu().numpy()
            batch.actions[games, 0] = action
            batch.step(games)
            next_state, over = self.encoding.observe(batch.view(games, 0)).inputs, batch.endings[games, 0] != PLAYING
            self.memory.add(state, action, batch.rewards[games, 0], next_state, over)
            games, state = games[~over], next_state[~over]
        return batch.states["turn"]

    def train(self, budget: int) -> Iterator[Progress]:
        config, count = self.config, self.count
        while count.games < budget:
            to_next = (period - count.games % period for period in (config.test_every, config.memory_games))
            steps = self.play(min(config.side_by_side, budget - count.games, *to_next))
            losses = []
            for _ in range(int(np.sum(config.base_batches + steps // config.batch))):
                losses.append(
                    self.learn_batch(self.memory.steps[self.random.integers(len(self.memory), size=config.batch)])
                )
                count.epsilon = max(config.min_epsilon, count.epsilon * config.epsilon_decay)
            count.games += len(steps)
            count.steps += int(steps.sum())
            count.batches += len(losses)
            count.loss = float(np.mean(losses)) if losses else count.loss
            if count.games % config.memory_games == 0:
                self.memory.added = 0
            test = None
            if count.games % config.test_every == 0 or count.games == budget:
                seeds = game_seeds("test", self.seed, config.test_games, count.games * config.test_games)
                test = evaluate(self.boards[count.stage], self.bot(), [], seeds)
                if count.stage + 1 < len(self.boards) and curriculum.mastered(test, config.expand_at):
                    count.stage += 1
                    count.epsilon = min(1.0, count.epsilon + config.epsilon_boost)
            metrics = {"epsilon": count.epsilon, "loss": count.loss}
            yield Progress(count.games, count.games, count.steps, self.boards[count.stage], test, metrics)

    def state(self) -> tuple[dict[str, Array], dict[str, Any]]:
        arrays = self.model.arrays() | prefixed(
            "memory", {"steps": self.memory.steps[: len(self.memory)].view(np.uint8)}
        )
        return arrays, {
            "count": asdict(self.count),
            "random": self.random.bit_generator.state,
            "added": self.memory.added,
        }

    def restore(self, arrays: dict[str, Array], counters: dict[str, Any]) -> None:
        self.model.restore(arrays)
        self.count, self.memory.added = Counters(**counters["count"]), counters["added"]
        self.memory.steps[: len(self.memory)] = under("memory", arrays)["steps"].view(self.memory.kind)
        self.random.bit_generator.state = counters["random"]

    def bot(self) -> Bot:
        count = self.count
        spec = BotSpec(
            "dqn",
            self.settings,
            self.boards[count.stage],
            count.games,
            count.steps,
            self.config.discount,
            epsilon=count.epsilon,
            step_reward=self.config.step_reward,
        )
        return Bot(spec, weights_of(self.network))
