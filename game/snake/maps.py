"""The walls of a new board, cut from a random place in one large field of simplex noise.

A duel's board looks the same from every start: turned half way round for two snakes, and mirrored both ways for more.
"""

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
DUEL_SHORTCUT = 56  # more loops, so that no snake can shut another in by lying in one door


@inner_kernel
def images(state: State) -> int:
    """How many times the board repeats itself."""
    return 4 if state.seats > 2 else state.seats


@inner_kernel
def image(which: int, x: int, y: int, width: int, height: int) -> tuple[int, int]:
    """A place itself, turned half way round, mirrored left to right, or mirrored top to bottom."""
    flip_x = which in (1, 2)
    flip_y = which in (1, 3)
    return width - 1 - x if flip_x else x, height - 1 - y if flip_y else y


@inner_kernel
def symmetric_noise(copies: int, noise: Array, x: int, y: int, width: int, height: int) -> int:
    """The same for all the images of a place in a grid of this size."""
    first = (x, y)
    for which in range(1, copies):
        other = image(which, x, y, width, height)
        if other < first:
            first = other
    return int(noise[first[1], first[0]])


@inner_kernel
def open_all_images(state: State) -> None:
    """Makes the board symmetric. Floor wins over wall, and an apple over floor."""
    for y in range(state.height):
        for x in range(state.width):
            if state.tile[y, x] != Tile.WALL:
                for which in range(1, images(state)):
                    image_x, image_y = image(which, x, y, state.width, state.height)
                    if state.tile[image_y, image_x] != Tile.APPLE:
                        state.tile[image_y, image_x] = state.tile[y, x]


@inner_kernel
def fill(state: State, left: int, top: int, right: int, bottom: int, tile: Tile) -> None:
    for y in range(top, bottom):
        for x in range(left, right):
            state.tile[y, x] = tile


@inner_kernel
def cells_along(state: State, side: int) -> int:
    cells = max(1, (side - 1) // PITCH)
    needs_middle_cell = state.seats > 1 and side % 2 == 0  # as no wall can run down the middle
    return cells - (needs_middle_cell and cells % 2 == 0)


@inner_kernel
def line(state: State, side: int, index: int) -> int:
    """Where a wall between cells runs. The first and the last are the border."""
    cells = cells_along(state, side)
    if state.seats > 1 and 2 * index > cells:
        return side - 1 - (cells - index) * (side - 1) // cells
    return index * (side - 1) // cells


@shared_kernel
def carve(state: State, i: int, j: int, i2: int, j2: int) -> None:
    """Clears the cells from (i, j) to (i2, j2), and the walls between them."""
    left, right = line(state, state.width, i), line(state, state.width, i2 + 1)
    top, bottom = line(state, state.height, j), line(state, state.height, j2 + 1)
    fill(state, left + 1, top + 1, right, bottom, Tile.EMPTY)


@pasted_kernel
def carve_corridors(state: State, noise: Array) -> None:
    """In solid wall, the noise's minimum spanning tree over the cells (Prim's method), with shortcuts and rooms."""
    across, down = cells_along(state, state.width), cells_along(state, state.height)
    columns, rows = 2 * across - 1, 2 * down - 1  # of the noise, which has a value between each two cells
    copies = images(state)
    shortcut = DENSE_SHORTCUT if state.seats == 1 else DUEL_SHORTCUT
    carve(state, 0, 0, 0, 0)
    joined = state.laid  # not yet in use
    joined[0, 0] = NEVER + 1
    for _ in range(across * down - 1):
        lowest, door = 256, (0, 0, 0, 0)
        for j in range(down):
            for i in range(across):
                for downwards in range(2):
                    i2, j2 = i + 1 - downwards, j + downwards
                    leads_out = i2 < across and j2 < down and joined[j, i] != joined[j2, i2]
                    if leads_out:
                        cost = symmetric_noise(copies, noise, i + i2, j + j2, columns, rows)
                        if cost < lowest:
                            lowest, door = cost, (i, j, i2, j2)
        i, j, i2, j2 = door
        joined[j, i] = joined[j2, i2] = NEVER + 1
        carve(state, i, j, i2, j2)
    for j in range(down):
        for i in range(across):
            for i2, j2, threshold in ((i + 1, j, shortcut), (i, j + 1, shortcut), (i + 1, j + 1, DENSE_ROOM)):
                if i2 >= across or j2 >= down:
                    continue
                if symmetric_noise(copies, noise[:, COLUMNS:], i + i2, j + j2, columns, rows) < threshold:
                    carve(state, i, j, i2, j2)


@pasted_kernel
def build_walls(state: State, world_rng: Rng) -> None:
    left, top = below(world_rng, NOISE.shape[1] - 2 * COLUMNS), below(world_rng, NOISE.shape[0] - ROWS)
    noise = NOISE[top:, left:]
    width, height = state.width, state.height
    copies = images(state)
    for y in range(height):
        for x in range(width):
            state.laid[y, x] = NEVER
    fill(state, 0, 0, width, height, Tile.WALL)
    if state.maze == Maze.DENSE:
        carve_corridors(state, noise)
        return
    for y in range(1, height - 1):
        for x in range(1, width - 1):
            if state.maze == Maze.PAPER:
                is_wall = symmetric_noise(copies, noise, x, y, width, height) >= PAPER_WALL
            else:
                is_wall = state.maze == Maze.TYPED and state.typed_walls[y] >> np.uint64(x) & np.uint64(1) != 0
            state.tile[y, x] = Tile.WALL if is_wall else Tile.EMPTY


@shared_kernel
def spread_marks(state: State, mark: int, way: int) -> bool:
    """One sweep over `laid`, forwards or backwards, that carries the mark over open tiles. Says if it spread."""
    marks = state.laid
    width, height = state.width, state.height
    spread = False
    for row in range(1, height - 1):
        y = row if way > 0 else height - 1 - row
        for column in range(1, width - 1):
            x = column if way > 0 else width - 1 - column
            is_beside = (marks[y - way, x] == mark) | (marks[y, x - way] == mark)
            if is_beside & (marks[y, x] != mark) & (state.tile[y, x] != Tile.WALL):
                marks[y, x] = mark
                spread = True
    return spread


@inner_kernel
def wall_off_pockets(state: State, head_x: int, head_y: int) -> None:
    """Turns what a head can never reach into wall, and counts what is left. Leaves `laid` blank."""
    reached = 1
    marks = state.laid
    marks[head_y, head_x] = reached
    while spread_marks(state, reached, 1) | spread_marks(state, reached, -1):
        pass
    state.open_area = state.apples = 0
    for y in range(state.height):
        for x in range(state.width):
            if marks[y, x] != reached:
                state.tile[y, x] = Tile.WALL
            state.open_area += marks[y, x] == reached
            state.apples += state.tile[y, x] == Tile.APPLE
            marks[y, x] = NEVER
