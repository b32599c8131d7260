"""Runs a bot's weights."""

from collections.abc import Callable

import numpy as np

from ai.agents.spec import BotSpec
from game.core.kernel import Array


def perceptron(weights: dict[str, Array], activation: Callable[[Array], Array]) -> Callable[[Array], Array]:
    """Dense layers in numpy, so that playing against these bots does not wait for torch to load."""
    layers = [
        (weights[f"{n}.weight"].T.astype(np.float32, order="C"), weights[f"{n}.bias"]) for n in range(len(weights) // 2)
    ]

    def run(values: Array) -> Array:
        for weight, bias in layers[:-1]:
            values = activation(values @ weight + bias)
        return np.asarray(values @ layers[-1][0] + layers[-1][1])

    return run


def network_for(spec: BotSpec, weights: dict[str, Array]) -> Callable[[Array], Array]:
    if spec.learner == "qlearning":
        return perceptron(weights, lambda sums: 0.5 + 0.5 * np.tanh(0.5 * sums))  # the sigmoid, without overflow
    if spec.learner == "ppo":
        return perceptron(weights, lambda sums: np.maximum(sums, 0))
    if spec.learner == "dqn":
        from ai.agents.convnet import frozen

        return frozen(weights, spec.encoding.channels[0].shape)
    raise ValueError(f"unknown learner {spec.learner!r}")
