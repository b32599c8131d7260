"""The thesis's encoding (section 2.2): four maps of the 7×7 board.

Every seat sees the board mirrored so that it started at the top left, and its actions are mirrored back.
"""

import functools

import numpy as np

from game.bomberman.rules import fuse_length
from game.bomberman.settings import Bomberman
from game.bomberman.state import ACTIONS, ARCADE_HEIGHT, ARCADE_WIDTH, THESIS_SIDE, Action
from game.core.encoding import Channel, Encoding
from game.core.kernel import Array, Record, inner_kernel, kernel

TILE, SELF, ENEMY, DANGER = range(4)
# By corner and output, the action that the output stands for.
MIRRORED = np.array([[0, 1, 2, 3, 4, 5], [0, 1, 3, 2, 4, 5], [0, 4, 2, 3, 1, 5], [0, 4, 3, 2, 1, 5]], np.int8)
assert MIRRORED[3, Action.LEFT] == Action.RIGHT


@inner_kernel
def mirrored(state: Record, seat: int, x: int, y: int) -> tuple[int, int]:
    corner = state.corner[seat]
    return state.width - 1 - x if corner >> 1 else int(x), state.height - 1 - y if corner & 1 else int(y)


@inner_kernel
def danger(state: Record, seat: int, x: int, y: int) -> float:
    """Time passed ÷ time needed to explode, negative for one's own bomb."""
    passed = (fuse_length(state) + 1 - state.fuse[y, x]) / fuse_length(state)
    return float(-passed if state.owners[y, x] >> seat & 1 else passed)


@inner_kernel
def encode(state: Record, seat: int, maps: Array) -> None:
    channels, height, width = maps.shape
    for channel in range(SELF, channels):
        for y in range(height):
            for x in range(width):
                maps[channel, y, x] = 0
    for y in range(height):
        for x in range(width):
            board_x, board_y = mirrored(state, seat, x, y)
            maps[TILE, y, x] = 1 - state.tile[board_y, board_x]  # floor 1, crate 0, wall −1
    for other in range(state.seats):
        if state.alive[other] or other == seat:
            x, y = mirrored(state, seat, state.x[other], state.y[other])
            maps[SELF if other == seat else ENEMY, y, x] = 1
    for bomb in range(state.bombs):
        x, y = mirrored(state, seat, state.bomb_x[bomb], state.bomb_y[bomb])
        maps[DANGER, y, x] = danger(state, seat, state.bomb_x[bomb], state.bomb_y[bomb])


@kernel
def _fill(states: Array, games: Array, seats: Array, observation: Array, action_mask: Array, action_map: Array) -> None:
    maps = observation.reshape(len(games), 4, states[0].height, states[0].width)
    for row in range(len(games)):
        state, seat = states[games[row]], seats[row]
        encode(state, seat, maps[row])
        for output in range(ACTIONS):
            action_mask[row, output], action_map[row, output] = True, MIRRORED[state.corner[seat], output]


def _tiles(state: Record, seat: int) -> tuple[Array, Array]:
    y, x = np.mgrid[: int(state["height"]), : int(state["width"])]
    corner = state["corner"][seat]
    return x[:, ::-1] if corner >> 1 else x, y[::-1] if corner & 1 else y


@functools.cache
def paper_encoding(settings: Bomberman) -> Encoding:
    shape = (ARCADE_HEIGHT, ARCADE_WIDTH) if settings.arcade else (THESIS_SIDE, THESIS_SIDE)
    channels = (
        Channel("tile", shape, signed=True),
        Channel("self", shape),
        Channel("enemy", shape),
        Channel("danger", shape, signed=True),
    )
    return Encoding("paper", channels, ACTIONS, _fill, _tiles)
