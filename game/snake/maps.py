"""The walls of a new board, cut from a random place in one large field of simplex noise."""

import numpy as np

from game.core.kernel import Array, inner_kernel, pasted_kernel, shared_kernel
from game.core.rng import Rng, below
from game.snake.state import COLUMNS, NEVER, ROWS, Maze, State, Tile
from game.storage.folders import ASSETS

NOISE = np.load(ASSETS / "noise.npy")  # ranks from 0 to 255
PAPER_WALL = 240  # the top 6.25%
# A dense maze is a lattice of cells two tiles wide, so that a snake can turn round in any corridor.
PITCH = 3
DENSE_SHORTCUT = 24  # noise below this opens a wall that the maze could have kept
DENSE_ROOM = 12  # noise below this joins four cells into a room


@inner_kernel
def fill(state: State, left: int, top: int, right: int, bottom: int, tile: Tile) -> None:
    for y in range(top, bottom):
        for x in range(left, right):
            state.tile[y, x] = tile


@inner_kernel
def cells_along(side: int) -> int:
    return max(1, (side - 1) // PITCH)


@inner_kernel
def line(side: int, index: int) -> int:
    """Where a wall between cells runs. The first and the last are the border."""
    return index * (side - 1) // cells_along(side)


@shared_kernel
def carve(state: State, i: int, j: int, i2: int, j2: int) -> None:
    """Clears the cells from (i, j) to (i2, j2), and the walls between them."""
    width, height = state.width, state.height
    fill(state, line(width, i) + 1, line(height, j) + 1, line(width, i2 + 1), line(height, j2 + 1), Tile.EMPTY)


@pasted_kernel
def carve_corridors(state: State, noise: Array) -> None:
    """The noise's minimum spanning tree over the cells (Prim's method), with some shortcuts and rooms."""
    across, down = cells_along(state.width), cells_along(state.height)
    fill(state, 1, 1, state.width - 1, state.height - 1, Tile.WALL)
    carve(state, 0, 0, 0, 0)
    joined = state.laid  # not yet in use
    joined[0, 0] = NEVER + 1
    for _ in range(across * down - 1):
        lowest, door = 256, (0, 0, 0, 0)
        for j in range(down):
            for i in range(across):
                for i2, j2 in ((i + 1, j), (i, j + 1)):
                    leads_out = i2 < across and j2 < down and joined[j, i] != joined[j2, i2]
                    if leads_out and noise[j + j2, i + i2] < lowest:
                        lowest, door = noise[j + j2, i + i2], (i, j, i2, j2)
        i, j, i2, j2 = door
        joined[j, i] = joined[j2, i2] = NEVER + 1
        carve(state, i, j, i2, j2)
    for j in range(down):
        for i in range(across):
            for i2, j2, threshold in (
                (i + 1, j, DENSE_SHORTCUT),
                (i, j + 1, DENSE_SHORTCUT),
                (i + 1, j + 1, DENSE_ROOM),
            ):
                if i2 < across and j2 < down and noise[j + j2, i + i2 + COLUMNS] < threshold:
                    carve(state, i, j, i2, j2)


@pasted_kernel
def build_walls(state: State, world_rng: Rng) -> None:
    left, top = below(world_rng, NOISE.shape[1] - 2 * COLUMNS), below(world_rng, NOISE.shape[0] - ROWS)
    for y in range(state.height):
        for x in range(state.width):
            border = x == 0 or y == 0 or x == state.width - 1 or y == state.height - 1
            scattered = state.maze == Maze.PAPER and NOISE[top + y, left + x] >= PAPER_WALL
            state.laid[y, x] = NEVER
            state.tile[y, x] = Tile.WALL if border or scattered else Tile.EMPTY
    if state.maze == Maze.DENSE:
        carve_corridors(state, NOISE[top:, left:])


@inner_kernel
def wall_off_pockets(state: State) -> None:
    """Turns what the head can never reach into wall, and counts what is left. Leaves `laid` blank."""
    reached = 1
    spreading = True
    marks = state.laid
    marks[state.y, state.x] = reached
    while spreading:
        spreading = False
        for y in range(1, state.height - 1):
            for x in range(1, state.width - 1):
                beside = max(marks[y - 1, x], marks[y, x - 1], marks[y, x + 1], marks[y + 1, x])
                if beside == reached and marks[y, x] != reached and state.tile[y, x] != Tile.WALL:
                    marks[y, x] = reached
                    spreading = True
    state.open_area = state.apples = 0
    for y in range(state.height):
        for x in range(state.width):
            if marks[y, x] != reached:
                state.tile[y, x] = Tile.WALL
            state.open_area += marks[y, x] == reached
            state.apples += state.tile[y, x] == Tile.APPLE
            marks[y, x] = NEVER
