"""How a board is laid out at the start, what its crates hide, and how its walls close in."""

import numpy as np

from game.bomberman.state import (
    ARCADE_HEIGHT,
    ARCADE_SUDDEN_DEATH,
    ARCADE_WIDTH,
    CLOSING_PACE,
    CLOSING_RINGS,
    COLUMNS,
    CRATE_CHANCE,
    DROP_CHANCE,
    ROWS,
    SEATS,
    THESIS_SIDE,
    TURN_LIMIT,
    Item,
    Tile,
)
from game.core.kernel import Array, Record, inner_kernel
from game.core.rng import hashed_uniform


def _closing_turns() -> Array:
    """The turn in which each cell becomes wall: ring by ring, from all four corners at once."""
    y, x = np.mgrid[:ARCADE_HEIGHT, :ARCADE_WIDTH]
    x, y = np.minimum(x, x[:, ::-1]), np.minimum(y, y[::-1])
    _, order = np.unique(np.minimum(x, y) * COLUMNS + np.maximum(x, y), return_inverse=True)
    turns = ARCADE_SUDDEN_DEATH + CLOSING_PACE * order.reshape(x.shape)
    return np.where(np.minimum(x, y) < CLOSING_RINGS, turns, TURN_LIMIT)


CLOSES_AT = _closing_turns()


@inner_kernel
def folded(state: Record, x: int, y: int) -> tuple[int, int]:
    """The cell's twin in the top left quarter. Whatever depends on this alone is fair to all four corners."""
    return min(x, state.width - 1 - x), min(y, state.height - 1 - y)


@inner_kernel
def starting_tile(state: Record, world_rng: Record, x: int, y: int) -> Tile:
    if x % 2 == 1 and y % 2 == 1:
        return Tile.WALL
    x, y = folded(state, x, y)
    if not state.arcade:
        return Tile.FLOOR if x + y <= 1 else Tile.CRATE
    return Tile.FLOOR if x + y <= 2 or hashed_uniform(world_rng, y * COLUMNS + x) >= CRATE_CHANCE else Tile.CRATE


@inner_kernel
def hidden_item(state: Record, world_rng: Record, x: int, y: int) -> Item:
    """What a crate drops. It comes from the world's stream, so no player can see it beforehand."""
    x, y = folded(state, x, y)
    draw = hashed_uniform(world_rng, (ROWS + y) * COLUMNS + x) / DROP_CHANCE
    if draw < 0.45:
        return Item.BOMB
    if draw < 0.85:
        return Item.REACH
    return Item.KICK if draw < 1 else Item.NONE


@inner_kernel
def set_up(state: Record, world_rng: Record) -> None:
    state.width = ARCADE_WIDTH if state.arcade else THESIS_SIDE
    state.height = ARCADE_HEIGHT if state.arcade else THESIS_SIDE
    state.turn = state.bombs = state.burning = 0
    state.over = False
    for y in range(ROWS):
        for x in range(COLUMNS):
            state.tile[y, x] = Tile.WALL
            state.item[y, x] = state.fuse[y, x] = state.fire[y, x] = state.slide[y, x] = 0
            state.owners[y, x] = state.blast[y, x] = state.lit_by[y, x] = 0
    for y in range(state.height):
        for x in range(state.width):
            state.tile[y, x] = starting_tile(state, world_rng, x, y)
    for seat in range(SEATS):
        corner = 3 if state.seats == 2 and seat == 1 else seat  # two players face each other
        state.corner[seat] = corner
        state.x[seat] = (state.width - 1) * (corner >> 1)
        state.y[seat] = (state.height - 1) * (corner & 1)
        state.alive[seat] = seat < state.seats
        state.ending[seat] = state.score[seat] = state.reward[seat] = state.scored_at[seat] = 0
        state.stock[seat], state.reach[seat], state.kick[seat] = 1, 2, False
