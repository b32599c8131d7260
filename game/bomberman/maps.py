"""How a board is laid out at the start, what its crates hide, and how its walls close in."""

import numpy as np

from game.bomberman.state import COLUMNS, EVENTS, ROWS, SEATS, TALLEST, WIDEST, Item, State, Tile
from game.core.kernel import Array, inner_kernel
from game.core.rng import Rng, hashed_uniform

NEVER = 2**30  # as a turn
WARNING_TURNS = 16  # a wall's shadow shows this long before it falls


def _closing_order() -> Array:
    """For each cell, how many falls of walls come before its own: ring by ring, from all four corners at once."""
    y, x = np.mgrid[:TALLEST, :WIDEST]
    x, y = np.minimum(x, x[:, ::-1]), np.minimum(y, y[::-1])
    _, order = np.unique(np.minimum(x, y) * COLUMNS + np.maximum(x, y), return_inverse=True)
    return order.reshape(x.shape)


CLOSING_ORDER = _closing_order()


@inner_kernel
def folded(state: State, x: int, y: int) -> tuple[int, int]:
    """The cell's twin in the top left quarter. Whatever depends on this alone is fair to all four corners."""
    return min(x, state.width - 1 - x), min(y, state.height - 1 - y)


@inner_kernel
def closes_at(state: State, x: int, y: int) -> int:
    """The turn in which this cell becomes wall."""
    rules = state.rules
    if min(folded(state, x, y)) >= rules.closing_rings:
        return NEVER
    return rules.sudden_death + rules.closing_pace * CLOSING_ORDER[y, x]


@inner_kernel
def starting_tile(state: State, world_rng: Rng, x: int, y: int) -> Tile:
    if x % 2 == 1 and y % 2 == 1:
        return Tile.WALL
    x, y = folded(state, x, y)
    if x + y <= state.rules.clearing:
        return Tile.FLOOR
    return Tile.CRATE if hashed_uniform(world_rng, y * COLUMNS + x) < state.rules.crate_chance else Tile.FLOOR


@inner_kernel
def hidden_item(state: State, world_rng: Rng, x: int, y: int) -> Item:
    """What a crate drops. It comes from the world's stream, so no player can see it beforehand."""
    x, y = folded(state, x, y)
    draw = hashed_uniform(world_rng, (ROWS + y) * COLUMNS + x) / state.rules.drop_chance
    if draw < 0.45:
        return Item.BOMB
    if draw < 0.85:
        return Item.REACH
    return Item.KICK if draw < 1 else Item.NONE


@inner_kernel
def lay_out_board(state: State, world_rng: Rng) -> None:
    state.width = state.rules.width
    state.height = state.rules.height
    state.bombs = state.burning = 0
    for y in range(ROWS):
        for x in range(COLUMNS):
            state.tile[y, x] = Tile.WALL
            state.item[y, x] = state.fuse[y, x] = state.fire[y, x] = state.slide[y, x] = 0
            state.owners[y, x] = state.blast[y, x] = state.lit_by[y, x] = 0
    for y in range(state.height):
        for x in range(state.width):
            state.tile[y, x] = starting_tile(state, world_rng, x, y)


@inner_kernel
def seat_player(state: State, seat: int) -> None:
    corner = 3 if state.seats == 2 and seat == 1 else seat  # two players face each other
    state.corner[seat] = corner
    state.x[seat] = (state.width - 1) * (corner >> 1)
    state.y[seat] = (state.height - 1) * (corner & 1)
    state.alive[seat] = seat < state.seats
    state.stock[seat] = state.rules.bombs
    state.reach[seat] = state.rules.reach
    state.kick[seat] = False
    state.ending[seat] = state.score[seat] = state.scored_at[seat] = state.reward[seat] = 0
    for event in range(EVENTS):
        state.events[seat, event] = 0


@inner_kernel
def reset(state: State, world_rng: Rng) -> None:
    state.turn = 0
    state.over = False
    lay_out_board(state, world_rng)
    for seat in range(SEATS):
        seat_player(state, seat)
