"""How fast the learners train, on one core."""

import importlib.util
import math
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from torch import nn

from ai.agents.registry import load_player
from ai.bench import Timing, rate
from ai.learners.dqn import learner as dqn_learner
from ai.learners.dqn.config import DQN
from ai.learners.ppo.config import PPO
from ai.learners.ppo.learner import FINAL_SHARE
from ai.learners.qlearning.config import QLearning
from game.bomberman.settings import Bomberman
from game.core.evaluation import evaluate
from game.core.kernel import Array
from game.core.players import Player, Script
from game.core.rng import game_seeds
from game.core.settings import Settings
from game.core.view import View
from game.snake.settings import Snake

GOALS: tuple[tuple[Settings, int, dict[str, float]], ...] = (
    (Bomberman(), 3_000_000, {"win_rate": 0.99, "points": 400}),
    (Snake(), 5_000_000, {"fill": 0.90}),
)
SEEDS = (1, 2, 3)
CHECK_EVERY, CHECK_GAMES = 8, 500  # rollouts between checks, which are not timed


def autograd_baseline() -> float:
    """The thesis's network in torch with no game: two forward passes, `backward` and a step for each sample."""
    network = nn.Sequential(nn.Linear(196, 100), nn.Sigmoid(), nn.Linear(100, 6))
    optimiser, states = torch.optim.SGD(network.parameters(), 0.0001), torch.rand(2, 196)

    def update() -> float:
        with torch.no_grad():
            target = -1 + 0.95 * network(states[1]).max()
        optimiser.zero_grad()
        (0.5 * (target - network(states[0])[2]) ** 2).backward()
        optimiser.step()
        return 1

    return rate(update, 2)


def qlearning() -> Iterator[Timing]:
    config = QLearning()
    training, steps = config.make_learner(Bomberman(), 0, load_player).train(config.budget), [0]

    def train() -> float:
        steps.append(next(training).steps)
        return steps[-1] - steps[-2]

    yield Timing("qlearning", rate(train, 5), "updates/s", autograd_baseline(), "torch autograd", at_least=200)


def dqn() -> Iterator[Timing]:
    config = DQN(device="cpu")
    learner = dqn_learner.Learner(Snake(), config, 0)
    training = learner.train(config.budget)

    def train() -> float:
        before = learner.count.batches
        next(training)
        return (learner.count.batches - before) * config.batch

    whole, batch = rate(train, 15), learner.memory.transitions[: config.batch].copy()
    bare = rate(lambda: config.batch * math.isfinite(learner.learn_batch(batch)), 3)
    yield Timing("dqn, with games and tests", whole, "samples/s", bare, "its bare updates", at_least=0.7)


def seconds_to_goal(settings: Settings, goal: dict[str, float], rollouts: int, advance: Callable[[], Player]) -> float:
    """`advance` trains for `CHECK_EVERY` rollouts. Infinite if the goal is not reached."""
    seconds = 0.0
    for _ in range(math.ceil(rollouts / CHECK_EVERY)):
        start = time.perf_counter()
        player = advance()
        seconds += time.perf_counter() - start
        for games in (CHECK_GAMES // 5, CHECK_GAMES):  # a short look first
            means = evaluate(settings, player, [Script(settings, "scripted")], game_seeds("bench", 0, games)).means()
            if any(means[name] < least for name, least in goal.items()):
                break
        else:
            return seconds
    return math.inf


def _ours(settings: Settings, config: PPO, seed: int) -> Callable[[], Player]:
    next(config.make_learner(settings, seed, load_player).train(1))  # compiles
    learner = config.make_learner(settings, seed, load_player)
    training = learner.train(10 * config.steps)

    def advance() -> Player:
        for _ in range(CHECK_EVERY):
            next(training)
        return learner.bot()

    return advance


def _theirs(settings: Settings, config: PPO, seed: int) -> Callable[[], Player]:
    """MaskablePPO through our Gymnasium environment, with our encoding, mask, rewards, sizes and schedule."""
    import gymnasium
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.vec_env import DummyVecEnv

    from ai.envs.single import SingleEnv

    def environment() -> gymnasium.Env[Any, Any]:
        single = SingleEnv("rich", **settings.stored())
        single.adapter.batch.set_reward(config.reward_weights(settings))
        return gymnasium.wrappers.TransformReward(single, lambda reward: float(reward) / settings.engine.return_scale)

    def share() -> float:
        return max(FINAL_SHARE, 1 - trained[0] / config.steps)

    trained = [0]
    model = MaskablePPO(
        "MlpPolicy",
        DummyVecEnv([environment] * config.side_by_side),
        lambda _: config.learning_rate * share(),
        n_steps=config.rollout,
        batch_size=config.batch,
        n_epochs=config.epochs,
        gamma=config.discount,
        gae_lambda=config.smoothing,
        clip_range=config.clip,
        seed=seed,
        device="cpu",
        policy_kwargs={"net_arch": [config.hidden] * config.layers, "activation_fn": nn.ReLU},
    )
    encoding = settings.encoding("rich")

    class Trained:
        def act(self, view: View) -> Array:
            observation = encoding.observe(view)
            chosen, _ = model.predict(observation.inputs, action_masks=observation.action_mask, deterministic=True)
            return observation.action_map[np.arange(len(chosen)), chosen]

    def advance() -> Player:
        model.ent_coef = config.entropy * share()
        model.learn(CHECK_EVERY * config.rollout * config.side_by_side, reset_num_timesteps=False)
        trained[0] = model.num_timesteps
        return Trained()

    return advance


def ppo() -> Iterator[Timing]:
    """The median over three seeds. The baseline needs sb3-contrib, and is left out without it."""
    for settings, steps, goal in GOALS:
        config = PPO(steps=steps, tests=1, test_games=1, device="cpu")
        rollouts = 2 * steps // (config.rollout * config.side_by_side)
        ours, *theirs = (
            float(
                np.median([seconds_to_goal(settings, goal, rollouts, start(settings, config, seed)) for seed in SEEDS])
            )
            for start in ((_ours, _theirs) if importlib.util.find_spec("sb3_contrib") else (_ours,))
        )
        name = f"ppo to {', '.join(f'{name} {least:g}' for name, least in goal.items())} in {settings.title}"
        yield Timing(name, ours, "s", theirs[0], "MaskablePPO", at_most=1 / 3) if theirs else Timing(name, ours, "s")
