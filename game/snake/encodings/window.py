"""Square maps round a head, facing up, as one flat row of values. The first two are free tiles and food."""

from typing import NamedTuple

import numpy as np

from game.core.bits import lowest_bit, without_lowest_bit
from game.core.kernel import Array, inner_kernel
from game.snake.encodings.heading import food_value
from game.snake.state import DX, DY, State, Tile

FREE, FOOD = range(2)
_U = np.uint64  # an unsigned index spares numba its check for a negative one


class Window(NamedTuple):
    # The tiles in it, inside the border
    left: int
    right: int
    top: int
    bottom: int
    # How far along the values each of these moves
    origin: int
    per_x: int
    per_y: int
    per_map: int


@inner_kernel
def window_round(state: State, seat: int, radius: int) -> Window:
    side = 2 * radius + 1
    x, y = state.x[seat], state.y[seat]
    ahead_x, ahead_y = DX[state.heading[seat]], DY[state.heading[seat]]
    per_x = -ahead_x * side - ahead_y
    per_y = -ahead_y * side + ahead_x
    left, right = max(x - radius, 1), min(x + radius + 1, state.width - 1)
    top, bottom = max(y - radius, 1), min(y + radius + 1, state.height - 1)
    return Window(left, right, top, bottom, side * side // 2 - x * per_x - y * per_y, per_x, per_y, side * side)


@inner_kernel
def place(window: Window, channel: int, x: int, y: int) -> np.uint64:
    """Of a tile's value in one of the maps."""
    return _U(window.origin + channel * window.per_map + x * window.per_x + y * window.per_y)


@inner_kernel
def draw_ground(state: State, window: Window, y: int, maps: Array) -> np.uint64:
    """Draws one row's free tiles and food. Returns a bit for each column that holds a body."""
    cleared = state.cleared
    bodies = food = _U(0)  # as bits, which spares most tiles a branch
    for x in range(window.left, window.right):
        tile = state.tile[_U(y), _U(x)]
        has_body = state.laid[_U(y), _U(x)] > cleared
        maps[place(window, FREE, x, y)] = (tile != Tile.WALL) & (not has_body)
        bodies |= _U(has_body) << _U(x)
        food |= _U(tile > Tile.WALL) << _U(x)
    food &= ~bodies
    while food:
        x = lowest_bit(food)
        food = without_lowest_bit(food)
        maps[place(window, FOOD, x, y)] = food_value(state.tile[y, x])
    return bodies
