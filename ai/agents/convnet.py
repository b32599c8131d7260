"""The Snake paper's network."""

import torch
from torch import nn

from ai.agents.torch_weights import set_weights
from game.core.kernel import Array
from game.snake.state import ACTIONS


class ConvNet(nn.Module):
    def __init__(
        self, shape: tuple[int, int], depth: int, second_depth: int, dense: int, channels_last: bool = True
    ) -> None:
        super().__init__()
        self.shape = shape
        self.channels_last = channels_last  # faster, but MPS may misread weights that are laid out so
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
            if name.endswith("weight"):
                nn.init.xavier_uniform_(parameter)
            else:
                nn.init.zeros_(parameter)
        if channels_last:
            self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, inputs: torch.Tensor, dropout: torch.Tensor | None = None) -> torch.Tensor:
        """`dropout` multiplies the flattened features. The learner draws it from its own stream."""
        if self.channels_last:
            images = inputs.view(-1, *self.shape, 1).permute(0, 3, 1, 2)
        else:
            images = inputs.view(-1, 1, *self.shape)
        features = self.features(images)
        if dropout is not None:
            features = features * dropout
        q_values: torch.Tensor = self.out(self.dense(features).relu())
        return q_values


class FrozenConvNet:
    """The network with given weights, on numpy arrays."""

    def __init__(self, weights: dict[str, Array], shape: tuple[int, int]) -> None:
        depth, second_depth, dense = (len(weights[f"{layer}.bias"]) for layer in ("features.0", "features.5", "dense"))
        self.network = ConvNet(shape, depth, second_depth, dense)
        set_weights(self.network, weights)
        self.network.requires_grad_(False)
        self._at_once = max(1, 20_000 // (shape[0] * shape[1]))  # keeps the feature maps small

    @torch.inference_mode()
    def __call__(self, inputs: Array) -> Array:
        return torch.cat([self.network(part) for part in torch.from_numpy(inputs).split(self._at_once)]).numpy()

    def _sums(self, inputs: torch.Tensor) -> list[torch.Tensor]:
        """Each hidden layer's values before its ReLU."""
        values = inputs.view(1, 1, *self.network.shape)
        sums = []
        for module in self.network.features:
            values = values.relu() if isinstance(module, nn.ReLU) else module(values)
            if isinstance(module, nn.Conv2d):
                sums.append(values[0])
        return [*sums, self.network.dense(values)[0]]

    def activations(self, inputs: Array) -> list[Array]:
        return [sums.relu().numpy() for sums in self._sums(torch.from_numpy(inputs))]

    def input_weights(self, layer: int, unit: int, inputs: Array) -> Array:
        """The gradient at these inputs. For a feature map it is that of its brightest cell, which shows its filter."""
        image = torch.tensor(inputs, requires_grad=True)
        (gradient,) = torch.autograd.grad(self._sums(image)[layer][unit].flatten().max(dim=0).values, image)
        return gradient.numpy()
