"""What the two torch learners share: the device, the precision, and an optimiser that can be saved."""

import time
from collections.abc import Callable

import numpy as np
import torch
from torch import nn

from game.errors import UserError
from game.kernel import Array

# One thread is as fast for networks this small, leaves the window its core, and gives the same run on any core count.
torch.set_num_threads(1)


def devices() -> list[str]:
    present = {"cpu": True, "cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    return [name for name, there in present.items() if there]


def require_device(name: str) -> str:
    if name not in devices():
        raise UserError(f"torch finds no {name} device here. Use --device cpu.")
    return name


def choose_device(asked: str, rehearsal: Callable[[str], Callable[[], object]]) -> str:
    """`rehearsal(device)` gives a typical piece of the learner's work there, by which `auto` times the devices."""
    if asked != "auto":
        return require_device(asked)

    def seconds(device: str) -> float:
        work = rehearsal(device)
        work()
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(devices(), key=seconds) if len(devices()) > 1 else "cpu"


def half_precision(device: str) -> torch.autocast:
    """bfloat16 for products on a processor that has instructions for it. Elsewhere it is slower than float32."""
    return torch.autocast("cpu", enabled=device == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16")))


def weights_of(network: nn.Module) -> dict[str, Array]:
    return {name: tensor.cpu().numpy().copy() for name, tensor in network.state_dict().items()}


def set_weights(network: nn.Module, weights: dict[str, Array]) -> None:
    try:
        network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    except RuntimeError as error:
        raise ValueError("its weights do not fit its network") from error


def prefixed(prefix: str, arrays: dict[str, Array]) -> dict[str, Array]:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: dict[str, Array]) -> dict[str, Array]:
    return {name.split("/", 1)[1]: array for name, array in arrays.items() if name.startswith(f"{prefix}/")}


class Optimised:
    """A network with its Adam."""

    def __init__(self, network: nn.Module, learning_rate: float, eps: float) -> None:
        self.network = network
        self.adam = torch.optim.Adam(network.parameters(), learning_rate, eps=eps, fused=True)

    def descend(self, loss: torch.Tensor, longest_gradient: float | None = None) -> None:
        self.adam.zero_grad()
        torch.autograd.backward(loss)
        if longest_gradient:
            nn.utils.clip_grad_norm_(self.network.parameters(), longest_gradient, foreach=True)
        self.adam.step()

    def arrays(self) -> dict[str, Array]:
        moments = {
            f"{index}/{name}": tensor.cpu().numpy()
            for index, state in self.adam.state_dict()["state"].items()
            for name, tensor in state.items()
        }
        return prefixed("network", weights_of(self.network)) | prefixed("adam", moments)

    def restore(self, arrays: dict[str, Array]) -> None:
        set_weights(self.network, under("network", arrays))
        moments, saved = under("adam", arrays), self.adam.state_dict()
        for index, parameter in enumerate(self.network.parameters() if moments else ()):
            state = under(str(index), moments)
            saved["state"][index] = {"step": torch.tensor(np.float32(state["step"]))} | {
                # The fused step needs each moment laid out in memory as its parameter is.
                name: torch.empty_like(parameter).copy_(torch.tensor(state[name]))
                for name in ("exp_avg", "exp_avg_sq")
            }
        self.adam.load_state_dict(saved)
