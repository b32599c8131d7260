"""A view that is centred on the head and turned so that it faces up. Its outputs turn left, go on and turn right."""

import numpy as np

from game.core.kernel import Array, Record, inner_kernel
from game.snake.state import DX, DY, TURNS, State, Tile

OUTPUTS = ("left", "ahead", "right")
DIRECTIONS = ("↖", "↑", "↗", "←", "→", "↙", "↓", "↘")


@inner_kernel
def tile_at(state: State, seat: int, ahead: int, right: int) -> tuple[int, int]:
    """The board's x and y so many tiles ahead of the head and to its right."""
    ahead_x, ahead_y = DX[state.heading[seat]], DY[state.heading[seat]]
    x, y = state.x[seat], state.y[seat]
    return x + ahead * ahead_x - right * ahead_y, y + ahead * ahead_y + right * ahead_x


@inner_kernel
def offset_of(state: State, seat: int, x: int, y: int) -> tuple[int, int]:
    """The reverse of `tile_at`."""
    ahead_x, ahead_y = DX[state.heading[seat]], DY[state.heading[seat]]
    dx, dy = x - state.x[seat], y - state.y[seat]
    return dx * ahead_x + dy * ahead_y, dy * ahead_x - dx * ahead_y


@inner_kernel
def on_board(state: State, x: int, y: int) -> bool:
    return 0 <= x < state.width and 0 <= y < state.height


@inner_kernel
def direction_of(ahead: int, right: int) -> int:
    """Its place in `DIRECTIONS`."""
    cell = 4 - 3 * np.sign(ahead) + np.sign(right)  # in a 3×3 grid round the head
    return cell - (cell > 4)


@inner_kernel
def nearness(steps: int) -> float:
    return 4 / (3 + steps)


@inner_kernel
def squashed(count: int) -> float:
    """Between −1 and 1, with most of that for small counts."""
    return count / (abs(count) + 4)


@inner_kernel
def food_value(tile: int) -> float:
    return 1.0 if tile == Tile.GOLDEN else 0.6


@inner_kernel
def allow_every_turn(state: State, seat: int, action_mask: Array, action_map: Array) -> None:
    for output in range(len(OUTPUTS)):
        action_mask[output] = True
        action_map[output] = TURNS[state.heading[seat], output]


def window_tiles(radius: int, state: Record, seat: int) -> tuple[Array, Array]:
    """The board's x and y under each cell of a square window."""
    behind, right = np.mgrid[-radius : radius + 1, -radius : radius + 1]
    ahead_x, ahead_y = DX[state["heading"][seat]], DY[state["heading"][seat]]
    x, y = state["x"][seat], state["y"][seat]
    return x - behind * ahead_x - right * ahead_y, y - behind * ahead_y + right * ahead_x
