"""The paper's encoding (its figure 2): one matrix, with a smaller board at its top left."""

import functools

import numpy as np

from game.core.encoding import Channel, Encoding
from game.core.kernel import Array, Record, inner_kernel, kernel
from game.options.fields import Size
from game.snake.rules import countdown
from game.snake.settings import PAPER, Snake
from game.snake.state import ACTIONS, Tile

TOP_TILE = len(Tile) - 1


@inner_kernel
def encode(state: Record, matrix: Array) -> None:
    for y in range(matrix.shape[0]):
        for x in range(matrix.shape[1]):
            matrix[y, x] = 0
    for y in range(state.height):
        for x in range(state.width):
            left = countdown(state, x, y)
            level = state.tile[y, x] if left <= 0 else Tile.TAIL.value if left == 1 else Tile.BODY.value
            matrix[y, x] = np.float32(level) / np.float32(TOP_TILE)
    matrix[state.y, state.x] = Tile.HEAD.value / TOP_TILE


@kernel
def _fill(
    rows: int, states: Array, games: Array, seats: Array, observation: Array, action_mask: Array, action_map: Array
) -> None:
    matrices = observation.reshape(len(games), rows, observation.shape[1] // rows)
    for row, game in enumerate(games):
        encode(states[game], matrices[row])
        for output in range(ACTIONS):
            action_mask[row, output], action_map[row, output] = True, output


@functools.cache
def paper_encoding(settings: Snake) -> Encoding:
    """For boards up to the size in `settings`."""
    columns, rows = max(settings.size.width, PAPER.width), max(settings.size.height, PAPER.height)
    y, x = np.mgrid[:rows, :columns]
    matrix = Channel("matrix", (rows, columns), levels=tuple(tile.name.lower() for tile in Tile))
    return Encoding(
        "paper",
        (matrix,),
        ACTIONS,
        functools.partial(_fill, rows),
        lambda state, seat: (x, y),
        fits=lambda other: Size(columns, rows).holds(other.size),
    )
