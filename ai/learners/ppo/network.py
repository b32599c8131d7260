"""PPO's network."""

import itertools
import math

import torch
from torch import nn


class ActorCritic(nn.ModuleList):
    """One perceptron, whose last layer gives a logit for each action and then the state's value."""

    def __init__(self, sizes: list[int]) -> None:
        layers = [nn.Linear(inputs, outputs) for inputs, outputs in itertools.pairwise(sizes)]
        super().__init__(layers)
        for layer in layers:
            nn.init.orthogonal_(layer.weight, 0.01 if layer is layers[-1] else math.sqrt(2))
            nn.init.zeros_(layer.bias)

    def forward(self, inputs: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        *hidden_layers, last_layer = self
        features = inputs
        for layer in hidden_layers:
            features = layer(features).relu_()
        with torch.autocast("cpu", enabled=False):  # bfloat16 is too coarse for the value
            outputs = last_layer(features.float())
        return outputs[:, :-1], outputs[:, -1]
