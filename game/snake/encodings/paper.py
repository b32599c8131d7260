"""The paper's encoding (its figure 2): one matrix, with a smaller board at its top left."""

import functools

import numpy as np

from game.core.bits import clear, lowest_bit, without_lowest_bit
from game.core.encoding import Channel, Encoding
from game.core.kernel import Array, Record, in_place_kernel, inner_kernel
from game.options.fields import Size
from game.snake.duel.tide import floods_next, is_warning
from game.snake.rules import countdown
from game.snake.settings import PAPER, Snake
from game.snake.state import ACTIONS, SOLO, Ending, State, Tile

TOP_TILE = len(Tile) - 1
DUEL_LEVELS = ("rival", "rival's head", "tide")  # above the paper's
RIVAL, RIVAL_HEAD, TIDE = range(len(Tile), len(Tile) + len(DUEL_LEVELS))


@inner_kernel
def encode(state: State, matrix: Array) -> None:
    for y in range(state.height):
        for x in range(state.width):
            left = countdown(state, x, y)
            level = state.tile[y, x]
            if left > 0:
                level = Tile.TAIL.value if left == 1 else Tile.BODY.value
            matrix[y, x] = np.float32(level) / np.float32(TOP_TILE)
    matrix[state.y[SOLO], state.x[SOLO]] = Tile.HEAD.value / TOP_TILE


@inner_kernel
def bodies_in_row(state: State, y: int) -> np.uint64:
    """A bit for each column."""
    bodies = np.uint64(0)
    for x in range(state.width):
        bodies |= np.uint64(countdown(state, x, y) > 0) << np.uint64(x)
    return bodies


@inner_kernel
def encode_duel(state: State, seat: int, matrix: Array) -> None:
    shade = np.float32(1 / TIDE)
    width = state.width
    for y in range(state.height):
        for x in range(width):
            matrix[y, x] = np.float32(state.tile[y, x]) * shade
        bodies = bodies_in_row(state, y)
        while bodies:
            x = lowest_bit(bodies)
            bodies = without_lowest_bit(bodies)
            own_level = Tile.TAIL.value if countdown(state, x, y) == 1 else Tile.BODY.value
            matrix[y, x] = np.float32(own_level if state.owner[y, x] == seat else RIVAL) * shade
    if is_warning(state):
        for y in range(state.height):
            for x in range(state.width):
                if matrix[y, x] == 0 and floods_next(state, x, y):
                    matrix[y, x] = 1
    for other in range(state.seats):
        if state.ending[other] <= Ending.WON:
            matrix[state.y[other], state.x[other]] = (Tile.HEAD.value if other == seat else RIVAL_HEAD) * shade


@in_place_kernel
def _fill(
    rows: int, states: Array, games: Array, seats: Array, inputs: Array, action_mask: Array, action_map: Array
) -> None:
    matrices = inputs.reshape(len(games), rows, inputs.shape[1] // rows)
    for row, game in enumerate(games):
        clear(inputs[row])
        if states[game].seats == 1:
            encode(states[game], matrices[row])
        else:
            encode_duel(states[game], seats[row], matrices[row])
        for output in range(ACTIONS):
            action_mask[row, output] = True
            action_map[row, output] = output


def _tiles(size: Size, state: Record, seat: int) -> tuple[Array, Array]:
    y, x = np.mgrid[: size.height, : size.width]
    return x, y


@functools.cache
def encoding(settings: Snake) -> Encoding:
    """For boards up to the size in `settings`."""
    size = Size(max(settings.size.width, PAPER.width), max(settings.size.height, PAPER.height))
    about = "The whole board as one picture, with a shade for each kind of tile."
    levels = tuple(tile.name.lower() for tile in Tile)
    if settings.has_opponents:
        levels += DUEL_LEVELS
    matrix = Channel("matrix", (size.height, size.width), about, levels=levels)
    fill = functools.partial(_fill, size.height)
    return Encoding("paper", (matrix,), ACTIONS, fill, functools.partial(_tiles, size))
