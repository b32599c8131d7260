"""Every seat sees the board mirrored so that it started at the top left, and its actions are mirrored back."""

import numpy as np

from game.bomberman.state import ACTIONS, Action, State
from game.core.kernel import Array, Record, inner_kernel

# By corner and output, the action that the output stands for.
MIRRORED = np.array([[0, 1, 2, 3, 4, 5], [0, 1, 3, 2, 4, 5], [0, 4, 2, 3, 1, 5], [0, 4, 3, 2, 1, 5]], np.int8)
assert MIRRORED[3, Action.LEFT] == Action.RIGHT


@inner_kernel
def flips(state: State, seat: int) -> tuple[int, int]:
    """−1 for each of x and y that runs backwards in this seat's view, otherwise 1."""
    corner = state.corner[seat]
    return 1 - 2 * (corner >> 1), 1 - 2 * (corner & 1)


@inner_kernel
def mirrored(state: State, seat: int, x: int, y: int) -> tuple[int, int]:
    corner = state.corner[seat]
    mirrored_x = state.width - 1 - x if corner >> 1 else int(x)
    mirrored_y = state.height - 1 - y if corner & 1 else int(y)
    return mirrored_x, mirrored_y


@inner_kernel
def allow_every_action(state: State, seat: int, action_mask: Array, action_map: Array) -> None:
    for output in range(ACTIONS):
        action_mask[output] = True
        action_map[output] = MIRRORED[state.corner[seat], output]


def window_tiles(state: Record, seat: int, middle_x: int, middle_y: int, radius: int) -> tuple[Array, Array]:
    """The board's x and y under each cell of a mirrored square window."""
    down, across = np.mgrid[-radius : radius + 1, -radius : radius + 1]
    corner = state["corner"][seat]
    return middle_x + (-across if corner >> 1 else across), middle_y + (-down if corner & 1 else down)
