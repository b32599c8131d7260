"""A view that is centred on the head and turned so that it faces up. Its outputs turn left, go on and turn right."""

import numpy as np

from game.core.kernel import Array, Record, inner_kernel
from game.snake.state import DX, DY, State

OUTPUTS = ("left", "ahead", "right")


@inner_kernel
def tile_at(state: State, ahead: int, right: int) -> tuple[int, int]:
    """The board's x and y so many tiles ahead of the head and to its right."""
    ahead_x, ahead_y = DX[state.heading], DY[state.heading]
    return state.x + ahead * ahead_x - right * ahead_y, state.y + ahead * ahead_y + right * ahead_x


@inner_kernel
def offset_of(state: State, x: int, y: int) -> tuple[int, int]:
    """The reverse of `tile_at`."""
    ahead_x, ahead_y = DX[state.heading], DY[state.heading]
    dx, dy = x - state.x, y - state.y
    return dx * ahead_x + dy * ahead_y, dy * ahead_x - dx * ahead_y


@inner_kernel
def on_board(state: State, x: int, y: int) -> bool:
    return 0 <= x < state.width and 0 <= y < state.height


def window_tiles(radius: int, state: Record, seat: int) -> tuple[Array, Array]:
    """The board's x and y under each cell of a square window."""
    behind, right = np.mgrid[-radius : radius + 1, -radius : radius + 1]
    ahead_x, ahead_y = DX[state["heading"]], DY[state["heading"]]
    return state["x"] - behind * ahead_x - right * ahead_y, state["y"] - behind * ahead_y + right * ahead_x
