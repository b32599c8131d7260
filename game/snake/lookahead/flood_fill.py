"""Counts the free tiles that can be reached, a whole row at a time: each row of the board is the bits of one word."""

import numpy as np

from game.core.bits import count_bits
from game.core.kernel import Array, inner_kernel, shared_kernel
from game.snake.rules import kills
from game.snake.state import COLUMNS, State

_U = np.uint64


@inner_kernel
def spread(reached: np.uint64, free: np.uint64) -> np.uint64:
    """All of each stretch of `free` that `reached` touches. Every pass doubles the distance covered."""
    leftward = rightward = free
    reached &= free
    for power in range(6):
        span = _U(1 << power)
        reached |= leftward & reached >> span | rightward & reached << span
        leftward &= leftward >> span
        rightward &= rightward << span
    return reached


@shared_kernel
def count_room(state: State, x: int, y: int, free: Array, reached: Array) -> int:
    """From a free tile. `free` and `reached` are working space, with a word for each row."""
    for row in range(state.height):
        bits = _U(0)
        for column in range(COLUMNS):  # the border wall keeps the flood from whatever lies beyond the board
            bits |= _U(not kills(state, column, row)) << _U(column)
        free[row], reached[row] = bits, 0
    reached[y] = spread(_U(1) << _U(x), free[y])
    spreading = True
    while spreading:
        spreading = False
        for sweep in range(2 - state.height, state.height - 1):  # up the board, then down it
            row = max(abs(sweep), 1)
            gained = (reached[row - 1] | reached[row + 1]) & free[row] & ~reached[row]
            if gained:
                reached[row] |= spread(gained, free[row])
                spreading = True
    room = 0
    for row in range(state.height):
        room += count_bits(reached[row])
    return room
