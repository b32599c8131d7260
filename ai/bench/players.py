"""How fast the shipped bots choose, and how fast the environments step."""

import time
from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np

import ai.envs  # noqa: F401  (registers the environments)
from ai.agents.registry import PlayerRegistry
from ai.bench import Timing, rate
from game.bomberman.settings import Bomberman
from game.core.batch import GameBatch
from game.core.players import Script
from game.options.fields import Size
from game.session.match import Match
from game.session.replay import Setup
from game.session.session import warm_up
from game.snake.settings import Snake

NUM_ENVS = 256
BATCHED_TURNS = 2000


def bots() -> Iterator[Timing]:
    registry = PlayerRegistry()
    for settings in (
        Bomberman(),
        Bomberman(rules="arcade"),
        Snake(),
        Snake(Size(24, 16), "dense"),
        Snake(Size(64, 48)),
        Snake(Size(24, 16), "dense", "duel"),
    ):
        slowest = 0.0
        for name in registry.shipped(settings):
            bot = registry.load(name, settings)
            times = []
            warm_up(settings, [bot])
            for seed in range(5):
                match = Match(Setup(settings, seed, (name,) * settings.per_board))
                while match.playing(0) and match.turn < 1000:
                    start = time.perf_counter()
                    bot.act(match.view(0))
                    times.append(time.perf_counter() - start)
                    match.play(match.choices([bot] * settings.per_board, {}))
            slowest = max(slowest, 1000 * float(np.percentile(times, 99)))
        yield Timing(f"slowest bot's 99th-percentile move, {settings}", slowest, "ms", at_most=5)


def _batched(settings: Snake, encoding_name: str) -> float:
    """Steps a second of processor time, with an observation for one seat in each, and with `dodger` and resets."""
    batch = GameBatch.seeded(settings, range(NUM_ENVS))
    encoding = settings.encoding(encoding_name)
    observation = encoding.blank(NUM_ENVS)
    view = batch.view(batch.all_games, 0)
    dodger = Script(settings, "dodger")
    everyone = np.ones(batch.actions.shape, np.bool_)

    def play(turns: int) -> None:
        for turn in range(turns):
            encoding.observe(view, into=observation)
            batch.ask(dodger, everyone)
            batch.step(batch.all_games)
            finished = np.flatnonzero(batch.states["over"])
            batch.reset(finished, finished + NUM_ENVS * turn)

    play(BATCHED_TURNS // 5)
    start = time.thread_time()
    play(BATCHED_TURNS)
    return NUM_ENVS * BATCHED_TURNS / (time.thread_time() - start)


def _duels() -> Iterator[Timing]:
    duel = Snake(Size(24, 16), "dense", "duel")
    for name in ("paper", "board"):
        yield Timing(f"{duel}, {NUM_ENVS} at once, {name} encoding", _batched(duel, name), "steps/s", at_least=1e6)


def _single(name: str) -> float:
    environment = gymnasium.make(name)
    environment.reset(seed=0)
    space: Any = environment.action_space
    actions = np.random.default_rng(0).integers(space.n, size=2000).tolist()

    def play() -> float:
        for action in actions:
            _, _, terminated, truncated, _ = environment.step(action)
            if terminated or truncated:
                environment.reset()
        return len(actions)

    return rate(play)


def _vector(name: str) -> float:
    environments = gymnasium.make_vec(name, NUM_ENVS)
    environments.reset(seed=0)
    actions = [environments.action_space.sample() for _ in range(50)]

    def play() -> float:
        for action in actions:
            environments.step(action)
        return NUM_ENVS * len(actions)

    return rate(play)


def environments() -> Iterator[Timing]:
    """Random actions, with observations and resets."""
    for name in ("FuseFang/Bomberman-v0", "FuseFang/Snake-v0"):
        cart_pole = _single("CartPole-v1")
        yield Timing(name, _single(name), "steps/s", cart_pole, "CartPole-v1", at_least=1)
        yield Timing(f"{name}, {NUM_ENVS} at once", _vector(name), "steps/s", cart_pole, "CartPole-v1", at_least=10)
    yield from _duels()
