"""How a board is laid out at the start, what its crates hide, and how its walls close in."""

import numpy as np

from game.bomberman import arenas, layouts
from game.bomberman.state import COLUMNS, EVENTS, ROWS, SEATS, TRAIL, Item, State, Tile
from game.core.kernel import Array, Record, inner_kernel
from game.core.rng import Rng, hashed_uniform

NEVER = 2**30  # as a turn
WARNING_TURNS = 16  # a wall's shadow shows this long before it falls
MAYBE_CRATE = layouts.SYMBOLS.index(arenas.MAYBE_CRATE)  # the power-ups follow it


@inner_kernel
def folded(state: State, x: int, y: int) -> tuple[int, int]:
    """The cell's twin in the top left quarter. Whatever depends on this alone is fair to all four corners."""
    return min(x, state.width - 1 - x), min(y, state.height - 1 - y)


@inner_kernel
def closes_at(state: State, x: int, y: int) -> int:
    """The turn in which this cell becomes wall."""
    rules = state.rules
    if state.closing_order[y, x] < 0:
        return NEVER
    return rules.sudden_death + rules.closing_pace * state.closing_order[y, x]


def turns_until_closed(state: Record) -> Array:
    """`closes_at` less the turn, by y and x, for screens."""
    rules = state["rules"]
    order = state["closing_order"][: state["height"], : state["width"]].astype(int)
    return np.where(order < 0, NEVER, rules["sudden_death"] + rules["closing_pace"] * order - state["turn"])


@inner_kernel
def lay_out_cell(state: State, world_rng: Rng, x: int, y: int) -> None:
    symbol = state.layout[y, x]
    if symbol < MAYBE_CRATE:
        state.tile[y, x] = symbol
    elif symbol == MAYBE_CRATE:
        twin_x, twin_y = folded(state, x, y)
        is_crate = hashed_uniform(world_rng, twin_y * COLUMNS + twin_x) < state.rules.crate_chance
        state.tile[y, x] = Tile.CRATE if is_crate else Tile.FLOOR
    else:
        state.tile[y, x] = Tile.FLOOR
        state.item[y, x] = symbol - MAYBE_CRATE


@inner_kernel
def hidden_item(state: State, world_rng: Rng, x: int, y: int) -> Item:
    """What a crate drops. It comes from the world's stream, so no player can see it beforehand."""
    x, y = folded(state, x, y)
    draw = hashed_uniform(world_rng, (ROWS + y) * COLUMNS + x) / state.rules.drop_chance
    if draw < state.rules.bomb_drops:
        return Item.BOMB
    if draw < state.rules.bomb_or_reach_drops:
        return Item.REACH
    return Item.KICK if draw < 1 else Item.NONE


@inner_kernel
def lay_out_board(state: State, world_rng: Rng) -> None:
    state.bombs = state.burning = 0
    for y in range(ROWS):
        for x in range(COLUMNS):
            state.tile[y, x] = Tile.WALL
            state.item[y, x] = state.fuse[y, x] = state.fire[y, x] = state.slide[y, x] = 0
            state.owners[y, x] = state.blast[y, x] = state.lit_by[y, x] = 0
    for y in range(state.height):
        for x in range(state.width):
            lay_out_cell(state, world_rng, x, y)


@inner_kernel
def seat_player(state: State, seat: int) -> None:
    x, y = state.start_x[seat], state.start_y[seat]
    state.x[seat], state.y[seat] = x, y
    state.corner[seat] = 2 * (2 * x >= state.width) + (2 * y >= state.height)
    state.alive[seat] = seat < state.seats
    state.stock[seat] = state.rules.bombs
    state.reach[seat] = state.rules.reach
    state.kick[seat] = False
    state.killers[seat] = 0
    state.kicked_at[seat] = state.kick_move[seat] = state.kick_x[seat] = state.kick_y[seat] = 0
    for turn in range(TRAIL):
        state.trail[turn, seat] = y * COLUMNS + x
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
