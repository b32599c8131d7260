"""A new duel, and one step of it. docs/duel.md gives the rules in words.

Every crash is judged on the board as it was before anyone moved, so nothing depends on the order of the seats.
"""

from game.core.kernel import Array, inner_kernel, pasted_kernel, shared_kernel
from game.core.rng import Rng, below
from game.snake.duel.tide import is_water, move_tide, start_tide
from game.snake.maps import build_walls, fill, images, open_all_images, wall_off_pockets
from game.snake.rules import (
    advance,
    clear_events,
    countdown,
    forget_gone_goldens,
    grow_food,
    keep_tail,
    lay_snake,
    rot_goldens,
    settle_events,
    start_game,
    tile_entered,
    try_food,
)
from game.snake.state import NEVER, Ending, Event, Maze, State, Tile

CLEAR_ROAD = 8  # tiles ahead of a start, which is more than a second at any pace
FIRST_APPLES = 4


@inner_kernel
def is_playing(state: State, seat: int) -> bool:
    return bool(state.ending[seat] == Ending.PLAYING)


@inner_kernel
def lay_out_fair_board(state: State, world_rng: Rng) -> None:
    """Clears a road two tiles wide from the first corner, scatters apples, and gives every corner the same."""
    fill(state, 1, 1, min(3 + CLEAR_ROAD, state.width - 1), 3, Tile.EMPTY)
    open_all_images(state)
    wall_off_pockets(state, 1, 1)
    for _ in range(10):
        if state.apples * images(state) < FIRST_APPLES:
            try_food(state, world_rng, Tile.APPLE)
    open_all_images(state)


@pasted_kernel
def reset(state: State, world_rng: Rng) -> None:
    start_game(state)
    start_tide(state)
    build_walls(state, world_rng)
    if state.maze != Maze.TYPED:
        lay_out_fair_board(state, world_rng)
    wall_off_pockets(state, state.spawn_x[0], state.spawn_y[0])
    first = below(world_rng, state.seats)  # three starts, or typed ones, may not be equally good
    for seat in range(state.seats):
        start = (first + seat) % state.seats
        lay_snake(state, seat, state.spawn_x[start], state.spawn_y[start], state.spawn_heading[start])


@inner_kernel
def judge_move(state: State, seat: int, actions: Array, moving: int) -> None:
    """Gives the snake its ending and killers if it crashes. `moving` has a bit for each living snake."""
    x, y = tile_entered(state, seat, actions[seat])
    if state.tile[y, x] == Tile.WALL:
        state.ending[seat] = Ending.OUT_OF_TIME if is_water(state, x, y) else Ending.WALL
    elif countdown(state, x, y) > 0 and state.owner[y, x] == seat:
        state.ending[seat] = Ending.BODY
    elif countdown(state, x, y) > 0:
        state.ending[seat] = Ending.RIVAL
        state.killers[seat] = 1 << state.owner[y, x]
    else:
        for rival in range(state.seats):
            meets = rival != seat and moving >> rival & 1 and tile_entered(state, rival, actions[rival]) == (x, y)
            if meets and state.length[rival] >= state.length[seat]:
                state.ending[seat] = Ending.HEAD_ON
                state.killers[seat] |= 1 << rival


@inner_kernel
def playing_seats(state: State) -> int:
    """A bit for each."""
    bits = 0
    for seat in range(state.seats):
        bits |= is_playing(state, seat) << seat
    return bits


@inner_kernel
def single_longest(state: State, seats: int) -> int:
    """The bit of the one snake among these that is longer than all the others, or 0."""
    longest = bit = 0
    for seat in range(state.seats):
        if seats >> seat & 1 and state.length[seat] >= longest:
            bit = 1 << seat if state.length[seat] > longest else 0
            longest = state.length[seat]
    return bit


@shared_kernel
def turn_into_apples(state: State, seat: int) -> None:
    """Every second tile of the body, from the head back, apart from any in the water."""
    for y in range(1, state.height - 1):
        for x in range(1, state.width - 1):
            left = countdown(state, x, y)
            if left > 0 and state.owner[y, x] == seat:
                state.laid[y, x] = NEVER
                if (state.length[seat] - left) % 2 == 0 and state.tile[y, x] == Tile.EMPTY:
                    state.tile[y, x] = Tile.APPLE
                    state.apples += 1


@inner_kernel
def report_death(state: State, seat: int) -> None:
    state.events[seat, Event.DEATH.value] = 1
    for killer in range(state.seats):
        state.events[killer, Event.KILL.value] += state.killers[seat] >> killer & 1


@inner_kernel
def step(state: State, world_rng: Rng, actions: Array) -> None:
    state.turn += 1
    moving = playing_seats(state)
    for seat in range(state.seats):
        clear_events(state, seat)
        if moving >> seat & 1:
            judge_move(state, seat, actions, moving)
    survivors = playing_seats(state)
    state.over = survivors & (survivors - 1) == 0
    winner = (survivors or single_longest(state, moving)) if state.over else 0

    state.cleared += 1
    for seat in range(state.seats):
        if survivors >> seat & 1:
            state.events[seat, advance(state, seat, actions[seat]).value] = 1
            state.owner[state.y[seat], state.x[seat]] = seat
        elif moving >> seat & 1:
            state.heading[seat] = actions[seat]
            keep_tail(state, seat)
    forget_gone_goldens(state)

    for seat in range(state.seats):
        if winner >> seat & 1:
            state.ending[seat] = Ending.WON
            state.killers[seat] = 0
            state.events[seat, Event.WIN.value] = 1
        elif (moving & ~survivors) >> seat & 1:
            report_death(state, seat)
            if not state.over:  # the last crash stays on show
                turn_into_apples(state, seat)
    if not state.over:
        move_tide(state)
        grow_food(state, world_rng)
        rot_goldens(state, world_rng)
    for seat in range(state.seats):
        settle_events(state, seat)
