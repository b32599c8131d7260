"""The thesis's learner: online Q-learning with a perceptron, in one compiled loop with the game."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from ai.agents.bot import Bot
from ai.agents.spec import BotSpec
from ai.learners.learner import Progress
from ai.learners.qlearning.config import QLearning
from ai.learners.qlearning.exploration import explore, schedule
from ai.learners.qlearning.perceptron import descend, look_at_next, move_to_next, new_perceptron, settle, weights_of
from game.bomberman.encodings.paper import encode
from game.bomberman.maps import set_up
from game.bomberman.rules import step
from game.bomberman.scripts import semi_random
from game.bomberman.state import ACTIONS, SEATS, THESIS_SIDE, Ending
from game.core.batch import GameBatch
from game.core.evaluation import evaluate
from game.core.kernel import Array, Record, inner_kernel, kernel
from game.core.players import Script
from game.core.rng import game_seeds, seed_game
from game.core.settings import Settings

INPUTS = 4 * THESIS_SIDE * THESIS_SIDE
GAMES_AT_A_TIME = 2500  # between chances to stop


@inner_kernel
def td_error(net: Record, action: int, reward: float, discount: float) -> float:
    """Equation 3.1: δ = r + γ max Q(s′) − Q(s, a)."""
    best = net.next_out[0]
    for other in range(1, ACTIONS):
        best = max(best, net.next_out[other])
    return float(reward + discount * best - net.out[action])


@kernel
def learn_from_games(
    nets: Array, states: Array, world_rngs: Array, all_player_rngs: Array, seeds: Array,
    rate: float, discount: float, epsilon: float, temperature: float, record: Array,
) -> tuple[int, float]:  # fmt: skip
    """Plays seat 0 against three scripted opponents. Returns the turns played and the sum of |δ|.

    The last game's actions are left in `record`, as far as it has room.
    """
    net, state, world_rng, player_rngs = nets[0], states[0], world_rngs[0], all_player_rngs[0]
    maps = net.next_x[:INPUTS].reshape(4, THESIS_SIDE, THESIS_SIDE)
    actions, chances = np.zeros(SEATS, np.int8), np.empty(ACTIONS)
    turns, total_error = 0, 0.0
    settle(net)
    for seed in seeds:
        seed_game(world_rng, player_rngs, seed)
        set_up(state, world_rng)
        encode(state, 0, maps)
        look_at_next(net)
        while state.ending[0] == Ending.PLAYING:
            move_to_next(net)
            action = actions[0] = explore(net.out, epsilon, temperature, player_rngs[0], chances)
            for seat in range(1, SEATS):
                actions[seat] = semi_random(state, seat, player_rngs[seat]) if state.alive[seat] else 0
            if state.turn < len(record):
                for seat in range(SEATS):
                    record[state.turn, seat] = actions[seat]
            step(state, world_rng, actions)
            encode(state, 0, maps)
            look_at_next(net)
            goes_on = state.ending[0] == Ending.PLAYING or state.ending[0] == Ending.TIME_UP
            delta = net.errors[action] = td_error(net, action, state.reward[0], discount * goes_on)
            if len(net.out) > ACTIONS:  # td-error's six more outputs learn |δ|
                net.errors[ACTIONS + action] = abs(delta) - net.out[ACTIONS + action]
            descend(net, np.float32(rate))
            total_error += abs(delta)
        settle(net)
        turns += state.turn
    return turns, total_error


@dataclass
class Counters:
    games: int = 0
    steps: int = 0
    error: float = 0.0  # the sum of |δ| in this generation
    errors: list[float] = field(default_factory=list)  # its mean for a game, in each of the last two


class Learner:
    def __init__(self, settings: Settings, config: QLearning, seed: int) -> None:
        self.settings, self.config, self.seed = settings, config, seed
        self.batch = GameBatch(settings, 1)
        self.count = Counters()
        self.net = new_perceptron(INPUTS, config.hidden, ACTIONS * (2 if config.exploration == "td-error" else 1))
        random = np.random.default_rng(seed)
        for weights in weights_of(self.net).values():
            weights[...] = random.uniform(-config.initial_weights, config.initial_weights, weights.shape)

    @property
    def generation(self) -> int:
        return self.count.games // self.config.training_games

    def learn(self, seeds: Array, record: Array | None = None) -> None:
        config, batch = self.config, self.batch
        epsilon, temperature = schedule(config, self.generation, self.count.errors)
        turns, error = learn_from_games(
            self.net, batch.states, batch.world_rngs, batch.player_rngs, seeds,
            config.learning_rate, config.discount, epsilon, temperature,
            np.empty((0, SEATS), np.int8) if record is None else record,
        )  # fmt: skip
        self.count.games += len(seeds)
        self.count.steps += turns
        self.count.error += error

    def train(self, budget: int) -> Iterator[Progress]:
        config, count = self.config, self.count
        while (generation := self.generation) < budget:
            epsilon, temperature = schedule(config, generation, count.errors)
            metrics = {"epsilon": epsilon} | ({"temperature": temperature} if math.isfinite(temperature) else {})
            left = (generation + 1) * config.training_games - count.games
            self.learn(game_seeds("train", self.seed, min(left, GAMES_AT_A_TIME), count.games))
            test = None
            if self.generation > generation:
                count.errors, count.error = [*count.errors[-1:], count.error / config.training_games], 0.0
                metrics["td_error"] = count.errors[-1]
                seeds = game_seeds("test", self.seed, config.test_games, generation * config.test_games)
                test = evaluate(self.settings, self.bot(), [Script(self.settings, "scripted")], seeds)
            yield Progress(self.generation, count.games, count.steps, self.settings, test, metrics)

    def state(self) -> tuple[dict[str, Array], dict[str, Any]]:
        return weights_of(self.net), asdict(self.count)

    def restore(self, arrays: dict[str, Array], counters: dict[str, Any]) -> None:
        for name, weights in weights_of(self.net).items():
            weights[...] = arrays[name]
        self.count = Counters(**counters)

    def bot(self) -> Bot:
        epsilon, temperature = schedule(self.config, self.generation, self.count.errors)
        spec = BotSpec(
            "qlearning", self.settings, self.settings, self.count.games, self.count.steps, self.config.discount,
            epsilon=epsilon, temperature=temperature if math.isfinite(temperature) else None,
        )  # fmt: skip
        return Bot(spec, {name: weights.copy() for name, weights in weights_of(self.net).items()})
