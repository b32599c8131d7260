"""The device and the precision that torch learners train in."""

import contextlib
import os

import torch

from game.options.errors import UserError


def present_devices() -> list[str]:
    """GPUs first."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    return [name for name, is_present in present.items() if is_present]


def choose_device(asked: str) -> str:
    if asked == "auto":
        return present_devices()[0]
    if asked not in present_devices():
        raise UserError(f"torch finds no {asked} device here. Use --device cpu.")
    return asked


def uses_bfloat16(device: str) -> bool:
    """Only on a processor that has instructions for it: elsewhere it is slower than float32."""
    has_instructions = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return device == "cpu" and has_instructions and not os.environ.get("FUSEFANG_FLOAT32")


def precision(bfloat16: bool) -> contextlib.AbstractContextManager[object]:
    """For products within it. Even a disabled autocast costs as much as a small layer."""
    return torch.autocast("cpu") if bfloat16 else contextlib.nullcontext()
