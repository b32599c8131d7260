"""The Snake paper's network."""

from collections.abc import Callable

import torch
from torch import nn

from ai.learners.torch_setup import set_weights
from game.core.kernel import Array
from game.snake.state import ACTIONS


class ConvNet(nn.Module):
    def __init__(self, shape: tuple[int, int], depth: int, second_depth: int, dense: int) -> None:
        super().__init__()
        self.shape = shape
        self.features = nn.Sequential(
            nn.Conv2d(1, depth, 3, padding=1), nn.ReLU(inplace=True),
            nn.Conv2d(depth, depth, 3, padding=1), nn.ReLU(inplace=True),
            nn.AvgPool2d(2),
            nn.Conv2d(depth, second_depth, 3, padding=1), nn.ReLU(inplace=True),
            nn.Conv2d(second_depth, second_depth, 3, padding=1), nn.ReLU(inplace=True),
            nn.AvgPool2d(2),
            nn.Flatten(),
        )  # fmt: skip
        self.dense = nn.Linear(second_depth * (shape[0] // 4) * (shape[1] // 4), dense)
        self.out = nn.Linear(dense, ACTIONS)
        for name, parameter in self.named_parameters():
            (nn.init.xavier_uniform_ if name.endswith("weight") else nn.init.zeros_)(parameter)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, observation: torch.Tensor, dropout: torch.Tensor | None = None) -> torch.Tensor:
        """`dropout` multiplies the flattened features. The learner draws it from its own stream."""
        features = self.features(observation.view(-1, *self.shape, 1).permute(0, 3, 1, 2))
        values: torch.Tensor = self.out(self.dense(features if dropout is None else features * dropout).relu())
        return values


def frozen(weights: dict[str, Array], shape: tuple[int, int]) -> Callable[[Array], Array]:
    """The network with these weights, as a function from observations to action values."""
    network = ConvNet(shape, *(len(weights[f"{layer}.bias"]) for layer in ("features.0", "features.5", "dense")))
    set_weights(network, weights)
    at_once = max(1, 20_000 // (shape[0] * shape[1]))  # keeps the feature maps small

    @torch.inference_mode()
    def run(observation: Array) -> Array:
        return torch.cat([network(part) for part in torch.from_numpy(observation).split(at_once)]).numpy()

    return run
