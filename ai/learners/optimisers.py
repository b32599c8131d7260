"""Optimisers whose state is plain arrays.

They call torch's functional Adam, since its optimiser classes import its whole compiler: a second at each start.
"""

from collections.abc import Iterable, Mapping

import torch
from torch.optim.adam import adam

from game.core.kernel import Array


class Adam:
    def __init__(self, parameters: Iterable[torch.Tensor], eps: float) -> None:
        self.parameters = list(parameters)
        self.eps = eps
        self.first_moments = [torch.zeros_like(parameter) for parameter in self.parameters]
        self.second_moments = [torch.zeros_like(parameter) for parameter in self.parameters]
        self.steps = [parameter.new_zeros(()) for parameter in self.parameters]

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        gradients = [parameter.grad for parameter in self.parameters if parameter.grad is not None]
        adam(
            self.parameters, gradients, self.first_moments, self.second_moments, [], self.steps, fused=True,
            lr=learning_rate, beta1=0.9, beta2=0.999, eps=self.eps, weight_decay=0, amsgrad=False, maximize=False,
        )  # fmt: skip

    def tensors(self) -> dict[str, torch.Tensor]:
        by_kind = {"first": self.first_moments, "second": self.second_moments, "steps": self.steps}
        return {f"adam/{n}/{kind}": tensor for kind, tensors in by_kind.items() for n, tensor in enumerate(tensors)}


def to_arrays(tensors: Mapping[str, torch.Tensor]) -> dict[str, Array]:
    return {name: tensor.cpu().numpy() for name, tensor in tensors.items()}


def load_arrays(tensors: Mapping[str, torch.Tensor], arrays: Mapping[str, Array]) -> None:
    for name, tensor in tensors.items():
        tensor.copy_(torch.tensor(arrays[name].reshape(tensor.shape)))
