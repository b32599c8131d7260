"""PPO's network."""

import itertools
import math

import torch
from torch import nn

from ai.learners.ppo.sparse import SparseMatrix, SparseProduct


class ActorCritic(nn.ModuleList):
    """One perceptron, whose last layer gives a logit for each action and then the state's value."""

    def __init__(self, sizes: list[int], sparse: bool, initial_scale: float = 1.0) -> None:
        layers = [nn.Linear(inputs, outputs) for inputs, outputs in itertools.pairwise(sizes)]
        super().__init__(layers)
        self.layers = layers
        for layer in layers:
            nn.init.orthogonal_(layer.weight, 0.01 if layer is layers[-1] else math.sqrt(2))
            nn.init.zeros_(layer.bias)
        layers[0].weight.data *= initial_scale
        if sparse:  # the same weights, stored input by input
            layers[0].weight.data = layers[0].weight.data.T.contiguous().T

    def forward(self, inputs: torch.Tensor | SparseMatrix) -> tuple[torch.Tensor, torch.Tensor]:
        first_layer, *hidden_layers, last_layer = self.layers
        if isinstance(inputs, SparseMatrix):
            product = SparseProduct.apply(inputs, first_layer.weight.T)  # type: ignore[no-untyped-call]
            features = product.add_(first_layer.bias).relu_()
        else:
            features = first_layer(inputs).relu_()
        for layer in hidden_layers:
            features = layer(features).relu_()
        if features.dtype == torch.float32:
            outputs = last_layer(features)
        else:
            with torch.autocast("cpu", enabled=False):  # bfloat16 is too coarse for the value
                outputs = last_layer(features.float())
        return outputs[:, :-1], outputs[:, -1]
