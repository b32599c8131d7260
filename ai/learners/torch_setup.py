"""What the two torch learners share: the device, the precision, and an optimiser that can be saved."""

import time
from collections.abc import Callable

import torch
from torch import nn
from torch.optim.adam import adam

from game.core.kernel import Array
from game.options.errors import UserError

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
    """A network with its Adam. It is torch's functional one, since the class loads torch's whole compiler."""

    def __init__(self, network: nn.Module, learning_rate: float, eps: float) -> None:
        self.network, self.learning_rate, self.eps = network, learning_rate, eps
        self.parameters: list[torch.Tensor] = list(network.parameters())
        self.moments = {
            "first": [torch.zeros_like(parameter) for parameter in self.parameters],
            "second": [torch.zeros_like(parameter) for parameter in self.parameters],
            "steps": [parameter.new_zeros(()) for parameter in self.parameters],
        }

    def descend(self, loss: torch.Tensor, longest_gradient: float | None = None) -> None:
        self.network.zero_grad()
        torch.autograd.backward(loss)
        if longest_gradient:
            nn.utils.clip_grad_norm_(self.parameters, longest_gradient, foreach=True)
        gradients = [parameter.grad for parameter in self.parameters if parameter.grad is not None]
        first, second, steps = self.moments.values()
        with torch.no_grad():
            adam(
                self.parameters, gradients, first, second, [], steps, fused=True, lr=self.learning_rate,
                beta1=0.9, beta2=0.999, eps=self.eps, weight_decay=0, amsgrad=False, maximize=False,
            )  # fmt: skip

    def _named_moments(self) -> dict[str, torch.Tensor]:
        return {
            f"adam/{n}/{kind}": tensor for kind, tensors in self.moments.items() for n, tensor in enumerate(tensors)
        }

    def arrays(self) -> dict[str, Array]:
        moments = {name: tensor.cpu().numpy() for name, tensor in self._named_moments().items()}
        return prefixed("network", weights_of(self.network)) | moments

    def restore(self, arrays: dict[str, Array]) -> None:
        set_weights(self.network, under("network", arrays))
        for name, tensor in self._named_moments().items():
            tensor.copy_(torch.tensor(arrays[name].reshape(tensor.shape)))
