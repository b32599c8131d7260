"""A first layer that costs only as much as its inputs that are not 0: under `board`, about a tenth of them."""

from typing import Any, NamedTuple

import numpy as np
import torch

from game.core.bits import gather_bits, lowest_bit, without_lowest_bit
from game.core.kernel import Array, in_place_kernel, kernel, vector_kernel


class SparseMatrix(NamedTuple):
    """Compressed sparse rows: row i is the entries from `starts[i]` to `starts[i + 1]`."""

    columns: Array
    values: Array
    starts: Array


@kernel
def append_rows(dense: Array, columns: Array, values: Array, starts: Array) -> None:
    """Writes a matrix's entries from `starts[0]` on, and each row's end after that. There must be room."""
    words = (dense.shape[1] + 63) // 64
    flags = np.zeros(64 * words, np.uint8)
    eights = flags.view(np.uint64)
    entry = starts[0]
    for row in range(len(dense)):
        inputs = dense[row]
        for column in range(len(inputs)):
            flags[column] = inputs[column] != 0
        for word in range(words):
            bits = gather_bits(eights, 8 * word, 8 * word + 8, 1)
            while bits:
                columns[entry] = 64 * word + lowest_bit(bits)
                values[entry] = inputs[columns[entry]]
                entry += 1
                bits = without_lowest_bit(bits)
        starts[row + 1] = entry


@kernel
def select_rows(columns: Array, values: Array, starts: Array, rows: Array) -> tuple[Array, Array, Array]:
    new_starts = np.zeros(len(rows) + 1, np.int32)
    for index, row in enumerate(rows):
        new_starts[index + 1] = new_starts[index] + starts[row + 1] - starts[row]
    new_columns = np.empty(new_starts[-1], np.int32)
    new_values = np.empty(new_starts[-1], np.float32)
    for index, row in enumerate(rows):
        source, target = np.uint64(starts[row]), np.uint64(new_starts[index])  # unsigned, so that the copy vectorises
        for entry in range(np.uint64(starts[row + 1] - starts[row])):
            new_columns[target + entry] = columns[source + entry]
            new_values[target + entry] = values[source + entry]
    return new_columns, new_values, new_starts


@vector_kernel
def _add_scaled(total: Array, scale: np.float32, addend: Array) -> None:
    for unit in range(len(total)):
        total[unit] += scale * addend[unit]


@in_place_kernel
def _add_weight_gradient(columns: Array, values: Array, starts: Array, output_grad: Array, weight_grad: Array) -> None:
    for row in range(len(output_grad)):
        for entry in range(starts[row], starts[row + 1]):
            _add_scaled(weight_grad[columns[entry]], values[entry], output_grad[row])


class SparseProduct(torch.autograd.Function):
    """`inputs @ weight`. torch's own backward pass for this sorts the entries, and is no faster than a dense one."""

    @staticmethod
    def forward(context: Any, inputs: SparseMatrix, weight: torch.Tensor) -> torch.Tensor:
        context.inputs = inputs
        context.shape = weight.shape
        columns, values, starts = map(torch.from_numpy, inputs)
        return torch.nn.functional.embedding_bag(
            columns, weight.detach(), starts, mode="sum", per_sample_weights=values, include_last_offset=True
        )

    @staticmethod
    def backward(context: Any, output_grad: torch.Tensor) -> tuple[None, torch.Tensor]:
        weight_grad = torch.zeros(context.shape)
        columns, values, starts = context.inputs
        _add_weight_gradient(columns, values, starts, output_grad.contiguous().numpy(), weight_grad.numpy())
        return None, weight_grad
