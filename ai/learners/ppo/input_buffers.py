"""Where a rollout's inputs are kept, a row for each step of each game."""

import numpy as np
import torch

from ai.learners.ppo.sparse import SparseMatrix, append_rows, select_rows
from game.core.kernel import Array


class DenseInputs:
    def __init__(self, rows: int, columns: int, dtype: torch.dtype, device: str) -> None:
        self.matrix = torch.zeros((rows, columns), dtype=dtype, device=device)

    def store(self, first_row: int, inputs: Array) -> torch.Tensor:
        """Returns them as the network takes them."""
        return self.matrix[first_row : first_row + len(inputs)].copy_(torch.from_numpy(inputs))

    def select(self, rows: torch.Tensor) -> torch.Tensor:
        return self.matrix.index_select(0, rows)


class SparseInputs:
    """For the CPU. Rows must be stored in order."""

    def __init__(self, rows: int, columns: int) -> None:
        room = rows * columns  # the system gives only the pages that are written to
        self.matrix = SparseMatrix(np.empty(room, np.int32), np.empty(room, np.float32), np.zeros(rows + 1, np.int64))

    def store(self, first_row: int, inputs: Array) -> SparseMatrix:
        columns, values, starts = self.matrix
        append_rows(inputs, columns, values, starts[first_row:])
        bounds = starts[first_row : first_row + len(inputs) + 1]
        entries = slice(bounds[0], bounds[-1])
        return SparseMatrix(columns[entries], values[entries], (bounds - bounds[0]).astype(np.int32))

    def select(self, rows: torch.Tensor) -> SparseMatrix:
        return SparseMatrix(*select_rows(*self.matrix, rows.numpy()))
