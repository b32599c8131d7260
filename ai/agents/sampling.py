"""From a network's outputs to actions."""

import numpy as np

from game.core.kernel import Array, inner_kernel, kernel
from game.core.rng import Rng, uniform


def masked_softmax(logits: Array, action_mask: Array) -> Array:
    logits = np.where(action_mask, logits, -np.inf)
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def sample(probabilities: Array, uniforms: Array) -> Array:
    """The column of each row that its uniform draw falls in."""
    totals = probabilities.cumsum(axis=1)
    return (totals > uniforms[:, None] * totals[:, -1:]).argmax(axis=1)


@inner_kernel
def greedy_action(outputs: Array, actions: int) -> int:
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
def boltzmann(q_values: Array, temperature: float, probabilities: Array) -> None:
    """softmax(Q ÷ T). An infinite T makes it uniform."""
    highest = q_values[0]
    for action in range(len(probabilities)):
        highest = max(highest, q_values[action])
    total = 0.0
    for action in range(len(probabilities)):
        probabilities[action] = np.exp(np.float32((q_values[action] - highest) / temperature))
        total += probabilities[action]
    for action in range(len(probabilities)):
        probabilities[action] /= total


@inner_kernel
def explore(outputs: Array, epsilon: float, temperature: float, rng: Rng, probabilities: Array) -> int:
    """With chance ε a Boltzmann draw, otherwise the greedy action. `probabilities` is working space, by action."""
    if uniform(rng) >= epsilon:
        return greedy_action(outputs, len(probabilities))
    boltzmann(outputs, temperature, probabilities)
    left = uniform(rng)
    for action in range(len(probabilities)):
        left -= probabilities[action]
        if left < 0:
            return action
    return len(probabilities) - 1


@kernel
def action_probabilities(outputs: Array, actions: int, epsilon: float, temperature: float) -> Array:
    """How likely `explore` is to choose each action, for each row of outputs."""
    probabilities = np.empty((len(outputs), actions))
    for row in range(len(outputs)):
        boltzmann(outputs[row], temperature, probabilities[row])
        for action in range(actions):
            probabilities[row, action] *= epsilon
        probabilities[row, greedy_action(outputs[row], actions)] += 1 - epsilon
    return probabilities
