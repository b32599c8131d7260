"""Optimisers whose state is plain arrays.

Adam is torch's functional one, since its optimiser classes import its whole compiler: a second at each start.
"""

import math
from collections.abc import Iterable, Mapping

import torch
from torch.optim.adam import adam

from game.core.kernel import Array

MUON_MOMENTUM = 0.9
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # the quintic's coefficients
NEWTON_SCHULZ_STEPS = 4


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


def _newton_schulz_factor(gram: torch.Tensor) -> torch.Tensor:
    """aI + bG + cG²"""
    a, b, c = NEWTON_SCHULZ
    factor = torch.addmm(gram, gram, gram, beta=b, alpha=c)
    factor.diagonal().add_(a)
    return factor


def orthogonalise(matrix: torch.Tensor) -> torch.Tensor:
    """Brings its singular values near 1 by Newton-Schulz steps. They work on its Gram matrix, which is small."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalise(matrix.T).T
    gram = matrix @ matrix.T
    squared_norm = gram.trace() + 1e-14
    gram /= squared_norm
    transform = _newton_schulz_factor(gram)
    factor = transform
    for _ in range(NEWTON_SCHULZ_STEPS - 1):
        gram = factor @ gram @ factor
        factor = _newton_schulz_factor(gram)
        transform = factor @ transform
    transform = transform / squared_norm.sqrt()
    return (matrix.T @ transform.T).T if matrix.T.is_contiguous() else transform @ matrix  # in its own layout


class Muon:
    """Momentum, orthogonalised (Jordan and others, 2024). For hidden layers' weights, at Adam's learning rate.

    torch's own works in bfloat16, which is slow on most laptops.
    """

    def __init__(self, matrices: Iterable[torch.Tensor]) -> None:
        self.matrices = list(matrices)
        self.momenta = [torch.zeros_like(matrix) for matrix in self.matrices]

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        for matrix, momentum in zip(self.matrices, self.momenta, strict=True):
            assert matrix.grad is not None
            momentum.lerp_(matrix.grad, 1 - MUON_MOMENTUM)
            direction = orthogonalise(matrix.grad.lerp(momentum, MUON_MOMENTUM))  # Nesterov's look-ahead
            size_of_adams = 0.2 * math.sqrt(max(matrix.shape))
            matrix.add_(direction, alpha=-learning_rate * size_of_adams)

    def tensors(self) -> dict[str, torch.Tensor]:
        return {f"muon/{n}": momentum for n, momentum in enumerate(self.momenta)}


def to_arrays(tensors: Mapping[str, torch.Tensor]) -> dict[str, Array]:
    return {name: tensor.cpu().numpy() for name, tensor in tensors.items()}


def load_arrays(tensors: Mapping[str, torch.Tensor], arrays: Mapping[str, Array]) -> None:
    for name, tensor in tensors.items():
        tensor.copy_(torch.tensor(arrays[name].reshape(tensor.shape)))
