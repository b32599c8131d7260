"""Runs a bot's weights. Dense networks run in numpy, so that playing against them never waits for torch to load."""

import functools
from collections.abc import Callable
from typing import Protocol

import numpy as np

from ai.agents.tensors import Weights
from game.core.encoding import Encoding
from game.core.kernel import Array


class Network(Protocol):
    def __call__(self, inputs: Array, /) -> Array:
        """The outputs, a row for each row of inputs."""

    def activations(self, inputs: Array, /) -> list[Array]:
        """For one observation, each hidden layer's values: by unit, or for a convolution by map, row and column."""

    def input_weights(self, layer: int, unit: int, inputs: Array, /) -> Array:
        """How strongly each input drives one hidden unit or feature map."""


def relu(sums: Array) -> Array:
    return np.maximum(sums, 0)


def sigmoid(sums: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * sums)  # cannot overflow


class MLP:
    """Layer n has the weights `n.weight`, by output and input, and `n.bias`. The last is linear."""

    def __init__(self, activation: Callable[[Array], Array], weights: Weights, encoding: Encoding) -> None:
        self.activation = activation
        self.layers = [
            (weights[f"{layer}.weight"].T.astype(np.float32, order="C"), weights[f"{layer}.bias"])
            for layer in range(len(weights) // 2)
        ]

    def __call__(self, inputs: Array) -> Array:
        *hidden_layers, (last_weight, last_bias) = self.layers
        values = inputs
        for weight, bias in hidden_layers:
            values = self.activation(values @ weight + bias)
        return values @ last_weight + last_bias

    def activations(self, inputs: Array) -> list[Array]:
        values = [inputs]
        for weight, bias in self.layers[:-1]:
            values.append(self.activation(values[-1] @ weight + bias))
        return values[1:]

    def input_weights(self, layer: int, unit: int, inputs: Array) -> Array:
        """A first-layer unit's own weights. A later one's are multiplied back through the layers before it."""
        weights = self.layers[layer][0][:, unit]
        for earlier, _ in reversed(self.layers[:layer]):
            weights = earlier @ weights
        return weights


def _convnet(weights: Weights, encoding: Encoding) -> Network:
    from ai.agents.convnet import FrozenConvNet

    return FrozenConvNet(weights, encoding.channels[0].shape)


NETWORKS: dict[str, Callable[[Weights, Encoding], Network]] = {
    "relu-mlp": functools.partial(MLP, relu),
    "sigmoid-mlp": functools.partial(MLP, sigmoid),
    "convnet": _convnet,
}
