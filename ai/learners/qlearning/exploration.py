"""The thesis's exploration methods (its section 4), and the one that it proposes.

Each is the same rule with other numbers: with chance ε draw from softmax(Q ÷ T), otherwise take the favourite action.
An infinite T makes the draw uniform.
"""

import math
from collections.abc import Sequence

import numpy as np

from ai.learners.qlearning.config import QLearning
from game.core.kernel import Array, Record, inner_kernel, kernel
from game.core.rng import uniform


def schedule(config: QLearning, generation: int, errors: Sequence[float]) -> tuple[float, float]:
    """ε and T for a generation, counted from 0. `errors` are the earlier generations' mean sums of |δ|."""
    last = config.generations - 1
    generation = min(generation, last)  # a run that is trained further keeps its last values
    epsilon = {
        "random-walk": 1.0,
        "greedy": 0.0,
        "epsilon-greedy": config.epsilon,
        "diminishing": max(config.min_epsilon, config.epsilon * (1 - generation / config.generations)),
        "error-driven": error_driven(config, errors),
        "td-error": config.td_epsilon,
        "max-boltzmann": config.epsilon,
        "error-boltzmann": error_driven(config, errors),
    }[config.exploration]
    cooled = config.temperature + (config.final_temperature - config.temperature) * generation / max(last, 1)
    return epsilon, cooled if config.exploration.endswith("boltzmann") else math.inf


def error_driven(config: QLearning, errors: Sequence[float]) -> float:
    """Equation 4.1. As printed it keeps ε near 1; the author's program takes one minus the ratio."""
    if len(errors) < 2:
        return config.epsilon
    ratio = min(errors[-2:]) / max(*errors[-2:], 1e-30)
    return max(config.min_epsilon, ratio if config.printed_ratio else 1 - ratio)


@inner_kernel
def favourite(outputs: Array, actions: int) -> int:
    """The highest Q. With an error range for each action after the Qs, the highest reach (algorithm 4.7)."""
    best, best_reach = 0, -np.inf
    for action in range(actions):
        reach = outputs[action]
        if len(outputs) > actions:
            reach += np.sqrt(max(outputs[actions + action], np.float32(0)))
        if reach > best_reach:
            best, best_reach = action, reach
    return best


@inner_kernel
def boltzmann(outputs: Array, temperature: float, chances: Array) -> None:
    highest, total = outputs[0], 0.0
    for action in range(len(chances)):
        highest = max(highest, outputs[action])
    for action in range(len(chances)):
        chances[action] = np.exp(np.float32((outputs[action] - highest) / temperature))
        total += chances[action]
    for action in range(len(chances)):
        chances[action] /= total


@inner_kernel
def explore(outputs: Array, epsilon: float, temperature: float, rng: Record, chances: Array) -> int:
    """`chances` is working space with a place for each action."""
    if uniform(rng) >= epsilon:
        return favourite(outputs, len(chances))
    boltzmann(outputs, temperature, chances)
    left = uniform(rng)
    for action in range(len(chances)):
        left -= chances[action]
        if left < 0:
            return action
    return len(chances) - 1


@kernel
def action_probabilities(outputs: Array, actions: int, epsilon: float, temperature: float) -> Array:
    """How likely `explore` is to choose each action, for each row of outputs."""
    chances = np.empty((len(outputs), actions))
    for row in range(len(outputs)):
        boltzmann(outputs[row], temperature, chances[row])
        for action in range(actions):
            chances[row, action] *= epsilon
        chances[row, favourite(outputs[row], actions)] += 1 - epsilon
    return chances
