"""Territory in a duel: the tiles that a snake can reach before any rival. Each row of the board is one word of bits."""

from typing import Annotated, TypeAlias

import numpy as np

from game.core.bits import count_bits, gather_bits
from game.core.kernel import Array, inner_kernel, shared_kernel
from game.core.records import Int64, record_dtype
from game.snake.duel.rules import is_playing
from game.snake.duel.tide import steps_to_flood
from game.snake.lookahead.pathfinding import FAR
from game.snake.rules import countdown, tile_entered
from game.snake.state import COLUMNS, ROWS, SEATS, State, Tile

HORIZON = 16  # steps
_U = np.uint64
_FOOD_BIT = 2  # which both kinds have, and no other tile

Rows: TypeAlias = Annotated[Array, "u8", ROWS]


class Territory:
    """What a move claims within the horizon, and the working space."""

    own_tiles: Int64
    rival_tiles: Int64
    own_steps: Int64  # that it has room for, however the rivals move
    rival_steps: Int64
    food: Int64  # in its territory
    food_steps: Int64  # to the nearest of that; FAR if there is none
    # The board, from `map_board`
    free: Rows
    food_tiles: Rows
    dry: Rows  # after the next flood
    tails: Annotated[Array, "i4", (HORIZON, SEATS)]  # by countdown and owner, y × COLUMNS + x; 0 for none
    # Working space
    unclaimed: Rows
    own: Rows
    rivals: Rows
    own_gain: Rows
    rival_gain: Rows


TERRITORY = record_dtype(Territory)


@inner_kernel
def food_in_row(state: State, y: int) -> np.uint64:
    """A bit for each column."""
    first = y * (COLUMNS // 8)
    bits = gather_bits(state.tile.view(np.uint64), first, first + (state.width + 7) // 8, _FOOD_BIT)
    return bits & ~_U(0) >> _U(COLUMNS - state.width)  # an earlier, larger board may have left food beyond this one


@inner_kernel
def longest_rival(state: State, seat: int) -> int:
    longest = 0
    for rival in range(state.seats):
        if rival != seat and is_playing(state, rival):
            longest = max(longest, state.length[rival])
    return longest


@inner_kernel
def longest_beside(state: State, seat: int, x: int, y: int) -> int:
    """The length of the longest rival that could enter this tile in the coming step, or 0."""
    longest = 0
    for rival in range(state.seats):
        if rival != seat and is_playing(state, rival) and abs(state.x[rival] - x) + abs(state.y[rival] - y) == 1:
            longest = max(longest, state.length[rival])
    return longest


@shared_kernel
def map_board(territory: Territory, state: State) -> None:
    for wait in range(HORIZON):
        for seat in range(SEATS):
            territory.tails[wait, seat] = 0
    dry_columns = _U(0)
    for x in range(1 + state.next_shore_x, state.width - 1 - state.next_shore_x):
        dry_columns |= _U(1) << _U(x)
    for y in range(state.height):
        free = _U(0)
        for x in range(state.width):
            wait = countdown(state, x, y)
            is_floor = state.tile[y, x] != Tile.WALL
            free |= _U(is_floor & (wait <= 0)) << _U(x)
            if (wait > 0) & (wait < HORIZON) & is_floor:
                territory.tails[wait, state.owner[y, x]] = y * COLUMNS + x
        territory.free[y] = free
        territory.food_tiles[y] = food_in_row(state, y)
        territory.dry[y] = dry_columns if min(y, state.height - 1 - y) > state.next_shore_y else _U(0)


@inner_kernel
def beside(rows: Array, y: np.uint64) -> np.uint64:
    one = _U(1)
    return _U(rows[y] << one | rows[y] >> one | rows[y - one] | rows[y + one])


@inner_kernel
def count_tiles(rows: Array, height: int) -> int:
    total = 0
    for y in range(height):
        total += count_bits(rows[y])
    return total


@inner_kernel
def update_unclaimed(territory: Territory, state: State, step: int) -> None:
    """Tails have moved on by this step, and the water may have risen."""
    for seat in range(state.seats):
        place = territory.tails[step - 1, seat]
        if place:
            territory.unclaimed[place // COLUMNS] |= _U(1) << _U(place % COLUMNS)
    if step > steps_to_flood(state):
        for y in range(state.height):
            territory.unclaimed[y] &= territory.dry[y]


@inner_kernel
def spread(territory: Territory, height: int, own_moves: bool, rivals_move: bool, wins_ties: bool) -> bool:
    """One step for everyone. Returns whether the snake gained food."""
    everything = ~_U(0)
    own_reach = everything if own_moves else _U(0)
    rival_reach = everything if rivals_move else _U(0)
    ties_lost = _U(0) if wins_ties else everything
    for y in range(_U(1), _U(height - 1)):
        rival_gain = beside(territory.rivals, _U(y)) & territory.unclaimed[y] & rival_reach
        own_gain = beside(territory.own, _U(y)) & territory.unclaimed[y] & own_reach & ~(rival_gain & ties_lost)
        territory.own_gain[y] = own_gain
        territory.rival_gain[y] = rival_gain & ~own_gain
    food = _U(0)
    for y in range(_U(1), _U(height - 1)):
        territory.own[y] |= territory.own_gain[y]
        territory.rivals[y] |= territory.rival_gain[y]
        territory.unclaimed[y] &= ~(territory.own_gain[y] | territory.rival_gain[y])
        food |= territory.own_gain[y] & territory.food_tiles[y]
    return bool(food)


@shared_kernel
def claim(territory: Territory, state: State, seat: int, action: int) -> None:
    """After `map_board`, for an action that meets no wall and no body. The longer side takes a tile that both reach."""
    height = state.height
    for y in range(height):
        territory.own[y] = territory.rivals[y] = 0
        territory.unclaimed[y] = territory.free[y]
    heads = 0
    for rival in range(state.seats):
        if rival != seat and is_playing(state, rival):
            territory.rivals[state.y[rival]] |= _U(1) << _U(state.x[rival])
            heads += 1
    x, y = tile_entered(state, seat, action)
    territory.own[y] = _U(1) << _U(x)
    territory.unclaimed[y] &= ~territory.own[y]
    territory.food_steps = 1 if state.tile[y, x] != Tile.EMPTY else FAR
    wins_ties = state.length[seat] > longest_rival(state, seat)
    territory.own_steps = territory.rival_steps = 0
    own_tiles = rival_tiles = 0
    for step in range(1, HORIZON + 1):
        update_unclaimed(territory, state, step)
        own_moves = step > 1 and territory.own_steps == step - 1
        if spread(territory, height, own_moves, territory.rival_steps == step - 1, wins_ties):
            territory.food_steps = min(territory.food_steps, step)
        if own_tiles < step:  # counting is slow, and matters only when the last count is used up
            own_tiles = count_tiles(territory.own, height)
        if rival_tiles < step:
            rival_tiles = count_tiles(territory.rivals, height) - heads
        territory.own_steps += own_tiles >= step
        territory.rival_steps += rival_tiles >= step
    territory.own_tiles = count_tiles(territory.own, height)
    territory.rival_tiles = count_tiles(territory.rivals, height) - heads
    territory.food = 0
    for y in range(height):
        territory.food += count_bits(territory.own[y] & territory.food_tiles[y])
