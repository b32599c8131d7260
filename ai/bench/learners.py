"""How fast the papers' learners train, on one core and in float32."""

import math
from collections.abc import Iterator

import torch
from torch import nn

from ai.agents.registry import load_player
from ai.bench import Timing, rate
from ai.learners.dqn import learner as dqn_learner
from ai.learners.dqn.config import DQN
from ai.learners.qlearning.config import QLearning
from game.bomberman.settings import Bomberman
from game.snake.settings import Snake


def autograd_baseline() -> float:
    """The thesis's network in torch with no game: two forward passes, `backward` and a step for each sample."""
    network = nn.Sequential(nn.Linear(196, 100), nn.Sigmoid(), nn.Linear(100, 6))
    optimiser = torch.optim.SGD(network.parameters(), 0.0001)
    states = torch.rand(2, 196)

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
    training = config.make_learner(Bomberman(), 0, load_player).train(config.budget)
    steps = [next(training).steps]

    def train() -> float:
        steps.append(next(training).steps)
        return steps[-1] - steps[-2]

    yield Timing("qlearning", rate(train, 5), "updates/s", autograd_baseline(), "torch autograd", at_least=200)


def dqn() -> Iterator[Timing]:
    config = DQN()
    learner = dqn_learner.Learner(Snake(), config, 0)
    training = learner.train(config.budget)

    def train() -> float:
        before = learner.count.batches
        next(training)
        return (learner.count.batches - before) * config.batch

    next(training)  # the test before any learning
    whole = rate(train, 15)
    batch = learner.memory.transitions[: config.batch].copy()
    bare = rate(lambda: config.batch * math.isfinite(learner.learn_batch(batch)), 3)
    yield Timing("dqn, with games and tests", whole, "samples/s", bare, "its bare updates", at_least=0.7)
