"""Weights between torch and the arrays that our files hold."""

import torch
from torch import nn

from ai.agents.tensors import Weights

# One thread is as fast for networks this small, leaves the window its core, and gives the same run on any core count.
torch.set_num_threads(1)


def weights_of(network: nn.Module) -> Weights:
    return {name: tensor.cpu().numpy().copy(order="K") for name, tensor in network.state_dict().items()}


def set_weights(network: nn.Module, weights: Weights) -> None:
    try:
        network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    except RuntimeError as error:
        raise ValueError("its weights do not fit its network") from error
