"""PPO's loop: play a rollout in many games at once, then take a few epochs of gradient steps on it."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import torch

from ai.agents.aids import aided_mask
from ai.agents.bot import Bot
from ai.agents.sampling import masked_softmax, sample
from ai.agents.spec import POLICY
from ai.agents.torch_weights import set_weights, weights_of
from ai.learners import curriculum
from ai.learners.learner import PlayerLoader, Progress, next_test, prefixed, run_test, under
from ai.learners.optimisers import Adam, Muon, load_arrays, to_arrays
from ai.learners.ppo import checkpoint
from ai.learners.ppo.config import NETWORK, PPO
from ai.learners.ppo.input_buffers import DenseInputs, SparseInputs
from ai.learners.ppo.loss import Experience, generalised_advantages, ppo_loss
from ai.learners.ppo.network import ActorCritic
from ai.learners.ppo.opponents import Opponents
from ai.learners.torch_setup import choose_device, precision, uses_bfloat16
from game.core.batch import GameBatch
from game.core.evaluation import Results
from game.core.kernel import Array
from game.core.rng import game_seeds
from game.core.settings import Settings
from game.core.view import PLAYING, View

MAX_GRAD_NORM = 0.5
ADAM_EPS = 1e-5
FINAL_SHARE = 0.05  # of the learning rate and the entropy coefficient, at the end of the budget
UPDATES_BETWEEN_SELVES = 20
MASKED_LOGIT = np.float32(-1e9)


def _optimisers(network: ActorCritic, name: str) -> list[Adam | Muon]:
    if name == "adam":
        return [Adam(network.parameters(), ADAM_EPS)]
    *hidden_layers, last_layer = network.layers
    others = [*(layer.bias for layer in network.layers), last_layer.weight]
    return [Muon(layer.weight for layer in hidden_layers), Adam(others, ADAM_EPS)]


@dataclass
class Counters:
    games: int = 0  # finished
    dealt: int = 0  # begun
    steps: int = 0
    updates: int = 0
    stage: int = 0  # of the curriculum
    entropy: float = 0.0  # in the last update


class Learner:
    def __init__(self, settings: Settings, config: PPO, seed: int, load_player: PlayerLoader) -> None:
        self.settings = settings
        self.config = config
        self.seed = seed
        self.boards = curriculum.boards(config.curriculum, settings)
        self.encoding = settings.encoding(config.encoding, config.hide)
        self.count = Counters()
        self.random = np.random.default_rng(seed)
        self.device = choose_device(config.device)
        sparse = self.encoding.sparse and self.device == "cpu"
        self.bfloat16 = uses_bfloat16(self.device) and not sparse
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            sizes = [self.encoding.size, *config.hidden_sizes, self.encoding.outputs + 1]
            self.network = ActorCritic(sizes, sparse, config.initial_scale)
        if config.start_from:
            set_weights(self.network, config.inherited_weights(settings, load_player))
        self.network.to(self.device)
        self.optimisers = _optimisers(self.network, config.optimiser)
        shape = ((config.rollout + 1) * config.side_by_side, self.encoding.size)
        dtype = torch.bfloat16 if self.bfloat16 else torch.float32
        self.inputs = SparseInputs(*shape) if sparse else DenseInputs(*shape, dtype, self.device)
        self.batch = GameBatch(settings, config.side_by_side)
        self.seats = np.zeros(config.side_by_side, np.int64)  # the learner's, by game
        self.opponents = Opponents(config, self.batch, self.bot().but(stochastic=True), load_player)
        self._start_stage()

    def _start_stage(self) -> None:
        batch = self.batch
        boards = self.config.boards(self.boards[self.count.stage])
        for index, board in enumerate(boards):
            batch.configure(board, batch.all_games[index :: len(boards)])
        self._reset(batch.all_games)

    def _reset(self, games: Array) -> None:
        self.batch.reset(games, game_seeds("train", self.seed, len(games), self.count.dealt))
        self.seats[games] = self.opponents.seat(games, self.random)
        self.count.dealt += len(games)

    def reward_weights(self) -> dict[str, float]:
        """A bot that fears death from the start learns never to bomb, so its cost may be phased in."""
        config = self.config
        weights = config.reward_weights(self.settings)
        if (ramp := config.death_ramp * config.steps) > self.count.steps:
            weights["death"] = weights.get("death", self.settings.rule_set.reward["death"]) * self.count.steps / ramp
        return weights

    @torch.no_grad()
    def _forward(self, inputs: Array, step: int) -> tuple[Array, Array]:
        """Keeps the inputs as those of this step of the rollout. Returns logits and values."""
        kept = self.inputs.store(step * self.config.side_by_side, inputs)
        with precision(self.bfloat16):
            logits, values = self.network(kept)
        return logits.cpu().numpy(), values.cpu().numpy()

    def _view(self, games: Array) -> View:
        """As a bot with its reaction time will see these games."""
        view = self.batch.view(games, self.seats[games])
        if self.config.reaction and (delay := self.batch.engine.delay):
            return delay(view, self.config.reaction)
        return view

    def _values(self, games: Array, step: int) -> Array:
        observation = self.encoding.observe(self._view(games))
        return self._forward(observation.inputs, step)[1]

    def collect_rollout(self) -> Experience:
        config, batch, seats = self.config, self.batch, self.seats
        games = batch.all_games
        batch.set_reward(self.reward_weights())
        shape = (config.rollout, len(games))
        action_masks = np.ones((*shape, self.encoding.outputs), np.bool_)
        actions = np.empty(shape, np.int64)
        probs = np.empty(shape, np.float32)
        rewards = np.empty(shape, np.float32)
        dones = np.empty(shape, np.bool_)
        values = np.empty((config.rollout + 1, len(games)), np.float32)
        observation = self.encoding.blank(len(games))
        for step in range(config.rollout):
            view = self._view(games)
            self.encoding.observe(view, into=observation)
            if config.mask:
                action_masks[step] = aided_mask(self.settings, self.encoding, view, observation)
            logits, values[step] = self._forward(observation.inputs, step)
            policy = masked_softmax(logits, action_masks[step])
            actions[step] = sample(policy, self.random.random(len(games)))
            probs[step] = policy[games, actions[step]]
            batch.actions[games, seats] = observation.action_map[games, actions[step]]
            self.opponents.act()
            batch.step(games)
            rewards[step] = batch.rewards[games, seats] / batch.engine.return_scale
            endings = batch.endings[games, seats]
            dones[step] = endings != PLAYING
            if len(truncated := np.flatnonzero(endings == batch.engine.truncation)):
                rewards[step, truncated] += config.discount * self._values(truncated, step + 1)
            if len(finished := np.flatnonzero(endings)):
                self.count.games += len(finished)
                self._reset(finished)
        values[-1] = self._values(games, config.rollout)
        advantages = generalised_advantages(rewards, values, dones, config.discount, config.smoothing)
        returns = advantages + values[:-1]
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        logit_masks = np.where(action_masks, np.float32(0), MASKED_LOGIT)
        columns = (logit_masks, actions, probs, advantages, returns)
        return Experience(*(torch.from_numpy(column).flatten(0, 1).to(self.device) for column in columns))

    def update(self, experience: Experience) -> None:
        config = self.config
        annealed = max(FINAL_SHARE, 1 - self.count.steps / config.steps)
        steps = len(experience.actions)
        parameters = list(self.network.parameters())
        for _ in range(config.epochs):
            order = torch.from_numpy(self.random.permutation(steps)).to(self.device)
            for rows in order.split(config.batch):
                minibatch = Experience(*(column.index_select(0, rows) for column in experience))
                with precision(self.bfloat16):
                    logits, values = self.network(self.inputs.select(rows))
                loss, entropy = ppo_loss(logits, values, minibatch, config.clip, config.entropy * annealed)
                self.network.zero_grad()
                loss.backward()
                torch.nn.utils.clip_grad_norm_(parameters, MAX_GRAD_NORM)
                for optimiser in self.optimisers:
                    optimiser.step(config.learning_rate * annealed)
        self.count.entropy = entropy.item()
        self.count.steps += steps
        self.count.updates += 1

    def _test(self) -> Results:
        return run_test(self.bot(), self.seed, self.config.test_games, self.count.updates * self.config.test_games)

    def _progress(self, test: Results | None) -> Progress:
        count = self.count
        metrics = {"entropy": count.entropy if count.updates else math.nan}
        return Progress(count.steps, count.games, count.steps, self.boards[count.stage], test, metrics)

    def train(self, budget: int) -> Iterator[Progress]:
        config, count = self.config, self.count
        period = math.ceil(config.steps / config.tests)
        if not count.steps:
            yield self._progress(self._test())
        while count.steps < budget:
            steps_before = count.steps
            self.update(self.collect_rollout())
            if self.opponents.selves and count.updates % UPDATES_BETWEEN_SELVES == 0:
                self.opponents.remember(self.bot().but(stochastic=True), count.updates // UPDATES_BETWEEN_SELVES)
            test = None
            if count.updates == 1 or count.steps // period > steps_before // period or count.steps >= budget:
                test = self._test()
                if count.stage + 1 < len(self.boards) and curriculum.mastered(test, config.expand_at):
                    count.stage += 1
                    self._start_stage()
            elif count.steps >= next_test(steps_before, period):
                test = self._test()
            yield self._progress(test)

    def _optimiser_state(self) -> dict[str, torch.Tensor]:
        return {name: tensor for optimiser in self.optimisers for name, tensor in optimiser.tensors().items()}

    def state(self) -> tuple[dict[str, Array], dict[str, Any]]:
        arrays = prefixed("network", weights_of(self.network)) | to_arrays(self._optimiser_state())
        arrays |= prefixed("games", self.batch.state_dict()) | {"seats": self.seats, "seating": self.opponents.seating}
        for place, bot in enumerate(self.opponents.selves):
            arrays |= prefixed(f"self{place}", bot.weights)
        counters = {"count": asdict(self.count), "random": self.random.bit_generator.state}
        return arrays, counters | {"version": checkpoint.FORMAT.version}

    def restore(self, arrays: dict[str, Array], counters: dict[str, Any]) -> None:
        arrays = checkpoint.FORMAT.upgrade(checkpoint.Saved(arrays, self.batch), counters.get("version", 1)).arrays
        set_weights(self.network, under("network", arrays))
        load_arrays(self._optimiser_state(), arrays)
        self.batch.load_state_dict(under("games", arrays))
        self.seats[:] = arrays["seats"]
        self.opponents.seating[:] = arrays["seating"]
        selves = enumerate(self.opponents.selves)
        self.opponents.selves = [Bot(bot.spec, under(f"self{place}", arrays)) for place, bot in selves]
        self.count = Counters(**counters["count"])
        self.random.bit_generator.state = counters["random"]

    def bot(self) -> Bot:
        config, count, settings = self.config, self.count, self.settings
        spec = config.bot_spec(
            settings,
            NETWORK,
            POLICY,
            board=self.boards[count.stage],
            games=count.games,
            steps=count.steps,
            reward=self.reward_weights(),
            return_scale=settings.engine.return_scale,
            reaction=self.config.reaction,
            mask=config.mask,
            stochastic=settings.needs_chance,
        )
        return Bot(spec, weights_of(self.network))
