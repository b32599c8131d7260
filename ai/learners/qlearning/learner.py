"""The thesis's learner: online Q-learning with a perceptron, in one compiled loop with the game."""

import functools
import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from ai.agents.bot import Bot
from ai.agents.sampling import explore
from ai.agents.spec import Q_VALUES
from ai.learners.learner import PlayerLoader, Progress, next_test, prefixed, run_test
from ai.learners.qlearning.config import QLearning
from ai.learners.qlearning.exploration import Exploration, Generation
from ai.learners.qlearning.hook import CHANNELS, INPUTS, SIDE, ask_method, no_hook
from ai.learners.qlearning.own_method.running import OwnMethod
from ai.learners.qlearning.perceptron import (
    Perceptron,
    flush_updates,
    forward_next,
    gradient_step,
    move_to_next,
    new_perceptron,
    weights_of,
)
from ai.learners.user_code import UserCode
from game.bomberman.encodings.paper import encode
from game.bomberman.maps import reset
from game.bomberman.rules import step
from game.bomberman.scripts import semi_random_action
from game.bomberman.state import ACTIONS, SEATS, WAIT, Ending, State
from game.core.batch import GameBatch
from game.core.evaluation import Results
from game.core.kernel import Array, inner_kernel, kernel
from game.core.rng import game_seeds, seed_game
from game.core.settings import Settings

GAMES_AT_A_TIME = 2500  # between chances to stop


@inner_kernel
def td_error(net: Perceptron, action: int, reward: float, discount: float) -> float:
    """Equation 3.1: δ = r + γ max Q(s′) − Q(s, a)."""
    best = net.next_out[0]
    for other in range(1, ACTIONS):
        best = max(best, net.next_out[other])
    return float(reward + discount * best - net.out[action])


@inner_kernel
def observe(state: State, hidden_maps: Array, maps: Array) -> None:
    encode(state, 0, maps)
    for channel in hidden_maps:
        for y in range(SIDE):
            for x in range(SIDE):
                maps[channel, y, x] = 0


@kernel
def learn_from_games(
    nets: Array, states: Array, world_rngs: Array, all_player_rngs: Array, seeds: Array, hidden_maps: Array,
    learning_rate: float, discount: float, epsilon: float, temperature: float, hooks: Array, record: Array,
) -> tuple[int, float]:  # fmt: skip
    """Plays seat 0 against three scripted opponents. Returns the turns played and the sum of |δ|.

    The last game's actions are left in `record`, as far as it has room. It ends early if a user's method fails.
    """
    net = nets[0]
    state = states[0]
    hook = hooks[0]
    world_rng, player_rngs = world_rngs[0], all_player_rngs[0]
    maps = net.next_x[:INPUTS].reshape(CHANNELS, SIDE, SIDE)
    actions = np.zeros(SEATS, np.int8)
    probabilities = np.empty(ACTIONS)
    turns = 0
    total_error = 0.0
    flush_updates(net)
    for seed in seeds:
        seed_game(world_rng, player_rngs, seed)
        reset(state, world_rng)
        observe(state, hidden_maps, maps)
        forward_next(net)
        while state.ending[0] == Ending.PLAYING:
            move_to_next(net)
            if hook.address:
                action = ask_method(hook, net, state.turn)
                if hook.failed:
                    return turns, total_error
            else:
                action = explore(net.out, epsilon, temperature, player_rngs[0], probabilities)
            actions[0] = action
            for seat in range(1, SEATS):
                actions[seat] = semi_random_action(state, seat, player_rngs[seat]) if state.alive[seat] else WAIT
            if state.turn < len(record):
                for seat in range(SEATS):
                    record[state.turn, seat] = actions[seat]
            step(state, world_rng, actions)
            observe(state, hidden_maps, maps)
            forward_next(net)
            bootstraps = state.ending[0] == Ending.PLAYING or state.ending[0] == Ending.TIME_UP
            delta = net.errors[action] = td_error(net, action, state.reward[0], discount * bootstraps)
            if len(net.out) > ACTIONS:  # td-error's six more outputs learn |δ|
                net.errors[ACTIONS + action] = abs(delta) - net.out[ACTIONS + action]
            gradient_step(net, np.float32(learning_rate))
            total_error += abs(delta)
            hook.delta = delta
        flush_updates(net)
        turns += state.turn
    return turns, total_error


@dataclass
class Counters:
    games: int = 0
    steps: int = 0
    error: float = 0.0  # the sum of |δ| in this generation
    errors: list[float] = field(default_factory=list)  # its mean for a game, in each of the last two


class Learner:
    def __init__(
        self, settings: Settings, config: QLearning, seed: int, load_player: PlayerLoader | None = None
    ) -> None:
        self.settings = settings
        self.config = config
        self.seed = seed
        self.method = config.exploration_method
        self.own_method = OwnMethod(config.exploration, config) if isinstance(config.exploration, UserCode) else None
        self.encoding = settings.encoding(config.encoding, config.hide)
        self.hidden_maps = np.flatnonzero([channel.name in self.encoding.hidden for channel in self.encoding.channels])
        self.count = Counters()
        self.batch = GameBatch(settings, 1)
        self.batch.set_reward(config.reward_weights(settings))
        self.net = new_perceptron(INPUTS, config.hidden, 2 * ACTIONS if self.method.learns_errors else ACTIONS)
        random = np.random.default_rng(seed)
        for weights in weights_of(self.net).values():
            weights[...] = random.uniform(-config.initial_weights, config.initial_weights, weights.shape)

    @property
    def generation(self) -> int:
        return self.count.games // self.config.training_games

    def _scheduled_generation(self) -> Generation:
        total = self.config.generations
        number = min(self.generation, total - 1)  # a run that is trained further keeps its last values
        return Generation(number, total, self.count.errors)

    def exploration(self) -> Exploration:
        return self.method.schedule(self.config, self._scheduled_generation())

    def learn(self, seeds: Array, record: Array | None = None) -> None:
        config, batch = self.config, self.batch
        if record is None:
            record = np.empty((0, SEATS), np.int8)
        hook = self.own_method.hook if self.own_method else no_hook()
        games = functools.partial(
            learn_from_games, self.net, batch.states, batch.world_rngs, batch.player_rngs, seeds, self.hidden_maps,
            config.learning_rate, config.discount, *self.exploration(), hook, record,
        )  # fmt: skip
        if self.own_method:
            turns, error = self.own_method.play(self._scheduled_generation(), int(seeds[0]), games)
        else:
            turns, error = games()
        self.count.games += len(seeds)
        self.count.steps += turns
        self.count.error += error

    def _metrics(self) -> dict[str, float]:
        epsilon, temperature = self.exploration()
        metrics = {} if self.own_method else {"epsilon": epsilon}
        if math.isfinite(temperature):
            metrics["temperature"] = temperature
        return metrics | {"td_error": math.nan}  # known only at a generation's end

    def _early_test(self) -> Results:
        """One within a generation. Its games are numbered backwards, apart from those of the generations' tests."""
        test_games = self.config.test_games
        return run_test(self.bot(), self.seed, test_games, -(self.count.games + 1) * test_games)

    def train(self, budget: int) -> Iterator[Progress]:
        config, count = self.config, self.count
        if not count.games:
            yield Progress(0, 0, 0, self.settings, self._early_test(), self._metrics())
        while (generation := self.generation) < budget:
            metrics = self._metrics()
            test_at = next_test(count.games, config.training_games)
            self.learn(game_seeds("train", self.seed, min(test_at - count.games, GAMES_AT_A_TIME), count.games))
            test = None
            if self.generation > generation:
                count.errors = [*count.errors[-1:], count.error / config.training_games]
                count.error = 0.0
                metrics["td_error"] = count.errors[-1]
                test = run_test(self.bot(), self.seed, config.test_games, generation * config.test_games)
            elif count.games == test_at:
                test = self._early_test()
            yield Progress(self.generation, count.games, count.steps, self.settings, test, metrics)

    def _arrays(self) -> dict[str, Array]:
        """Live views."""
        return weights_of(self.net) | prefixed("exploration", self.own_method.arrays() if self.own_method else {})

    def state(self) -> tuple[dict[str, Array], dict[str, Any]]:
        return self._arrays(), asdict(self.count)

    def restore(self, arrays: dict[str, Array], counters: dict[str, Any]) -> None:
        for name, live in self._arrays().items():
            live[...] = arrays[name]
        self.count = Counters(**counters)

    def bot(self) -> Bot:
        epsilon, temperature = self.exploration()
        spec = self.config.bot_spec(
            self.settings,
            "sigmoid-mlp",
            Q_VALUES,
            games=self.count.games,
            steps=self.count.steps,
            epsilon=epsilon,
            temperature=temperature if math.isfinite(temperature) else None,
        )
        return Bot(spec, {name: weights.copy() for name, weights in weights_of(self.net).items()})
