"""The thesis's encoding (section 2.2): four maps of the whole board."""

import functools

import numpy as np

from game.bomberman.encodings.mirror import allow_every_action, mirrored
from game.bomberman.settings import Bomberman
from game.bomberman.state import ACTIONS, State
from game.core.encoding import Channel, Encoding
from game.core.kernel import Array, Record, in_place_kernel, inner_kernel

TILE, SELF, ENEMY, DANGER = range(4)


@inner_kernel
def danger(state: State, seat: int, x: int, y: int) -> float:
    """Time passed ÷ time needed to explode, negative for one's own bomb."""
    passed = (state.rules.fuse + 1 - state.fuse[y, x]) / state.rules.fuse
    return float(-passed if state.owners[y, x] >> seat & 1 else passed)


@inner_kernel
def encode(state: State, seat: int, maps: Array) -> None:
    channels, height, width = maps.shape
    for channel in range(SELF, channels):
        for y in range(height):
            for x in range(width):
                maps[channel, y, x] = 0
    for y in range(state.height):
        for x in range(state.width):
            board_x, board_y = mirrored(state, seat, x, y)
            maps[TILE, y, x] = 1 - state.tile[board_y, board_x]  # floor 1, crate 0, wall −1
    for y in range(height):
        for x in range(state.width if y < state.height else 0, width):
            maps[TILE, y, x] = -1  # beyond a small map
    for other in range(state.seats):
        if state.alive[other] or other == seat:
            x, y = mirrored(state, seat, state.x[other], state.y[other])
            maps[SELF if other == seat else ENEMY, y, x] = 1
    for bomb in range(state.bombs):
        x, y = mirrored(state, seat, state.bomb_x[bomb], state.bomb_y[bomb])
        maps[DANGER, y, x] = danger(state, seat, state.bomb_x[bomb], state.bomb_y[bomb])


@in_place_kernel
def _fill(states: Array, games: Array, seats: Array, inputs: Array, action_mask: Array, action_map: Array) -> None:
    maps = inputs.reshape(len(games), 4, states[0].rules.height, states[0].rules.width)
    for row in range(len(games)):
        state, seat = states[games[row]], seats[row]
        encode(state, seat, maps[row])
        allow_every_action(state, seat, action_mask[row], action_map[row])


def _tiles(state: Record, seat: int) -> tuple[Array, Array]:
    y, x = np.mgrid[: int(state["rules"]["height"]), : int(state["rules"]["width"])]
    corner = state["corner"][seat]
    return state["width"] - 1 - x if corner >> 1 else x, state["height"] - 1 - y if corner & 1 else y


@functools.cache
def encoding(settings: Bomberman) -> Encoding:
    shape = (settings.rule_set.rules.height, settings.rule_set.rules.width)
    channels = (
        Channel("tile", shape, "The board: floor is 1, a crate 0 and a wall −1.", signed=True),
        Channel("self", shape, "Where the bot stands."),
        Channel("enemy", shape, "Where its living rivals stand."),
        Channel("danger", shape, "Bombs, stronger as the fuse burns down. Its own are negative.", signed=True),
    )
    return Encoding("paper", channels, ACTIONS, _fill, _tiles)
