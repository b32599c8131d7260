"""What it costs to bring one's own exploration method, and to watch one's own learner."""

import functools
import importlib.util
import time
from collections.abc import Callable, Iterator
from typing import Any

import gymnasium

from ai.agents.registry import load_player
from ai.bench import Timing
from ai.envs import Watched
from ai.learners.qlearning.config import QLearning
from ai.learners.user_code import UserCode, allow_code
from game.bomberman.settings import Bomberman

Work = Callable[[], float]  # returns the steps that it took
SECONDS = 6  # for each pair, so that the recording's writes to the disk are in it
ENVIRONMENT = "FuseFang/Bomberman-v0"
NUM_ENVS = 256
COUNT_BASED = """
import numpy as np
MEMORY = np.zeros((16_384, 6), np.float32)
def explore(q, state, memory):
    tries = memory[state % len(memory)]
    action = np.argmax(q + 30 / np.sqrt(1 + tries))
    tries[action] += 1
    return action
"""


def _rates(*works: Work) -> list[float]:
    """Steps a second. They take turns, so that a change in the machine's load falls on all alike."""
    for work in works:
        work()
    steps = [0.0] * len(works)
    seconds = [0.0] * len(works)
    while sum(seconds) < SECONDS:
        for index, work in enumerate(works):
            start = time.perf_counter()
            steps[index] += work()
            seconds[index] += time.perf_counter() - start
    return [count / spent for count, spent in zip(steps, seconds, strict=True)]


def _qlearning(config: QLearning) -> Work:
    allow_code(config)
    training = config.make_learner(Bomberman(), 0, load_player).train(config.budget)
    steps = [next(training).steps]

    def train() -> float:
        steps.append(next(training).steps)
        return steps[-1] - steps[-2]

    return train


def _random_play(environments: Any) -> Work:
    environments.reset(seed=0)
    environments.action_space.seed(0)
    actions = [environments.action_space.sample() for _ in range(50)]

    def play() -> float:
        for action in actions:
            environments.step(action)
        return NUM_ENVS * len(actions)

    return play


def _learning(environments: Any) -> Work:
    from stable_baselines3 import PPO

    model = PPO("MlpPolicy", environments, n_steps=64, batch_size=256, n_epochs=4, seed=0, device="cpu")
    steps = model.n_steps * environments.num_envs

    def learn() -> float:
        model.learn(steps, reset_num_timesteps=False)
        return steps

    return learn


def _cost_of_watching(name: str, make: Callable[[], Any], work: Callable[[Any], Work]) -> Timing:
    watched = Watched(make(), "bench")
    try:
        ours, plain = _rates(work(watched), work(make()))
    finally:
        watched.close()
    return Timing(f"Watched, {name}", ours, "steps/s", plain, "unwatched", at_least=0.9)


def extensions() -> Iterator[Timing]:
    count_based = QLearning(exploration=UserCode("count_based.py", COUNT_BASED))
    own, built_in = _rates(_qlearning(count_based), _qlearning(QLearning()))
    yield Timing("a count-based exploration file", own, "updates/s", built_in, "max-boltzmann", at_least=0.5)
    batched = functools.partial(gymnasium.make_vec, ENVIRONMENT, NUM_ENVS)
    yield _cost_of_watching(f"{NUM_ENVS} random players", batched, _random_play)
    if importlib.util.find_spec("stable_baselines3"):
        from stable_baselines3.common.env_util import make_vec_env

        def copies() -> Any:
            return make_vec_env(lambda: gymnasium.make(ENVIRONMENT), 8)

        yield _cost_of_watching("Stable-Baselines3's PPO", copies, _learning)
